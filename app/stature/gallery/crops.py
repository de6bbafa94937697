"""Face crops into and out of their table."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from stature.arrays import Pixels
from stature.identifiers import METHODS
from stature_db.tables import FaceRow, ModelRow, PersonRow


class FaceKey(NamedTuple):
    """A stored face, and whose it is."""

    face_id: int
    person_id: int


def list_face_keys(session: Session) -> list[FaceKey]:
    query = select(FaceRow.id, FaceRow.person_id).order_by(FaceRow.id)
    return [FaceKey._make(row) for row in session.connection().execute(query)]


def read_crops(session: Session, keys: Collection[FaceKey]) -> dict[int, list[Pixels]]:
    """By person, oldest first."""
    wanted, crops = set(keys), defaultdict(list)
    if wanted:
        query = select(FaceRow.id, FaceRow.person_id, FaceRow.arrays).order_by(FaceRow.id)
        for face_id, person_id, arrays in session.connection().execute(query):
            if (face_id, person_id) in wanted:
                crops[person_id].append(arrays["crop"])
    return dict(crops)


def find_crop(session: Session, crop: Pixels, *where: ColumnElement[bool]) -> FaceKey | None:
    query = select(FaceRow.id, FaceRow.person_id).where(FaceRow.arrays == {"crop": crop}, *where)
    row = session.execute(query).first()
    return FaceKey._make(row) if row else None


def store_crops(
    session: Session, person: PersonRow, crops: Iterable[Pixels], recording_id: int | None = None
) -> list[int]:
    """Keep the crops that the person lacks, if their faces are on. Returns the new faces' ids."""
    ids = []
    for crop in crops if person.keeps_faces else ():
        if not find_crop(session, crop, FaceRow.person_id == person.id):
            row = FaceRow(person_id=person.id, recording_id=recording_id, arrays={"crop": crop})
            session.add(row)
            session.flush()
            ids.append(row.id)
    return ids


def delete_crops(session: Session, condition: ColumnElement[bool]) -> None:
    """Delete faces, and with them the models of every method and layout that may hold them."""
    if session.scalars(delete(FaceRow).where(condition).returning(FaceRow.id)).all():
        methods = [name for name, identifier in METHODS.items() if identifier.uses_faces]
        session.execute(delete(ModelRow).where(ModelRow.method.in_(methods)))
