"""A person's faces. Only crops are kept, and only while the person's faces are turned on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from stature.arrays import Pixels
from stature.errors import FileError, StatureError
from stature.features.face_pictures import read_face
from stature.formats import RecordingFile
from stature.formats.pictures import find_pictures
from stature.gallery.crops import delete_crops, find_crop, store_crops
from stature.gallery.erasure import erase_faces
from stature.gallery.people import person_row, person_with_id
from stature.gallery.store import Gallery, GalleryError
from stature.progress import Progress, counted, silent
from stature_db.tables import FaceRow, PersonRow


@dataclass(frozen=True, eq=False)
class StoredFace:
    """A grey crop, and the recording that it came with, unless it is from a photo."""

    id: int
    pixels: Pixels
    recording_id: int | None


@dataclass(frozen=True)
class AddedPhoto:
    """A photo whose face is now the person's; not `is_new` if it was so already."""

    source: str
    face_id: int
    is_new: bool


def list_faces(gallery: Gallery, person_id: int) -> list[StoredFace]:
    """Oldest first."""
    query = select(FaceRow).where(FaceRow.person_id == person_id).order_by(FaceRow.id)
    with gallery.reading() as session:
        rows = session.scalars(query)
        return [StoredFace(row.id, row.arrays["crop"], row.recording_id) for row in rows]


def set_keeps_faces(
    gallery: Gallery, person_id: int, keeps_faces: bool, progress: Progress = silent
) -> None:
    """Turn a person's faces on, or turn them off, which erases them for good."""
    with gallery.writing() as session:
        person = person_row(session, person_id)
        person.keeps_faces = is_on = person.keeps_faces or keeps_faces
    if is_on and not keeps_faces:
        erase_faces(gallery, person_id, progress)


def add_photos(
    gallery: Gallery, person_id: int, paths: Sequence[Path], progress: Progress = silent
) -> Iterator[AddedPhoto | FileError]:
    """Keep the face in each photo. A bad one gives its error instead, and the rest go on.

    Args:
        paths: Photos, or folders of them.

    Raises:
        StatureError: If the person's faces are off.
    """
    with gallery.reading() as session:
        _person_with_faces_on(session, person_id)
    for file in counted(find_pictures(paths), "Finding faces", progress):
        try:
            yield _add_photo(gallery, person_id, file)
        except GalleryError:
            raise
        except FileError as error:
            yield error


def remove_face(gallery: Gallery, face_id: int) -> None:
    """Delete one face, and the models that were fitted on it."""
    with gallery.deleting() as session:
        if not 0 < face_id < 2**63 or session.get(FaceRow, face_id) is None:
            raise StatureError(f"no face in this gallery has the id {face_id}")
        delete_crops(session, FaceRow.id == face_id)


def _add_photo(gallery: Gallery, person_id: int, file: RecordingFile) -> AddedPhoto:
    crop = read_face(file)
    with gallery.writing() as session:
        person = _person_with_faces_on(session, person_id)
        twin = find_crop(session, crop)
        if twin is None:
            [face_id] = store_crops(session, person, [crop])
            return AddedPhoto(str(file.path), face_id, is_new=True)
        if twin.person_id != person_id:
            owner = person_with_id(session, twin.person_id)
            raise FileError(file.path, f"this photo is already kept for {owner.label}")
        return AddedPhoto(str(file.path), twin.face_id, is_new=False)


def _person_with_faces_on(session: Session, person_id: int) -> PersonRow:
    person = person_row(session, person_id)
    if not person.keeps_faces:
        raise StatureError(f"faces are off for {person.name}; turn them on first, if they agree")
    return person
