"""Recordings into and out of their tables."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import bindparam, func, insert, select, update
from sqlalchemy.orm import Session

from stature.arrays import Arrays
from stature.gallery.records.names import storable
from stature.gallery.storage.faces import delete_crops
from stature.gallery.storage.people import person_row
from stature.gallery.storage.store import ErasedMeanwhileError, GalleryStore, lasting_memo, listing
from stature.skeleton import LAYOUTS, Joint, Layout, Recording, Skeleton
from stature.tags import TagFilter, Tags, matches
from stature_db.tables import LARGEST_ID, FaceRow, MotionRow, RecordingRow, Role

_MEMBER_COLUMNS = [
    RecordingRow.__table__.c[name]
    for name in ("id", "person_id", "content_hash", "layout", "joints")
]

IDS_PER_QUERY = 500

IS_ENROLLED = RecordingRow.role == Role.ENROLLED.value
IS_TAKE = RecordingRow.role == Role.TAKE.value
_OWNERS = (
    select(RecordingRow.id, RecordingRow.person_id).where(IS_ENROLLED).order_by(RecordingRow.id)
)
_SAME_CONTENT = select(RecordingRow.id, RecordingRow.person_id, RecordingRow.source).where(
    IS_ENROLLED, RecordingRow.content_hash.in_([bindparam("content_hash"), bindparam("origin")])
)
_FRAMES = (
    select(RecordingRow.layout, RecordingRow.joints, RecordingRow.body_id, MotionRow.arrays)
    .join(MotionRow)
    .where(RecordingRow.id == bindparam("id"))
)
_GONE = "that recording is no longer in the gallery"
_INSERT_FACTS, _INSERT_MOTION = insert(RecordingRow).returning(RecordingRow.id), insert(MotionRow)


class Member(NamedTuple):
    """An enrolled recording, whose it is, and the joints of it that can be used."""

    recording_id: int
    person_id: int
    content_hash: str
    skeleton: Skeleton


class PackedRecording(NamedTuple):
    """A recording as the columns of its row, and its frames."""

    facts: dict[str, Any]
    arrays: Arrays


class Walking(NamedTuple):
    """How much one person has enrolled."""

    walks: int
    seconds: float


class Twin(NamedTuple):
    id: int
    person_id: int
    source: str


@dataclass(frozen=True, eq=False)
class StoredRecording:
    """What the gallery knows of an enrolled recording without loading its frames."""

    id: int
    person_id: int
    content_hash: str
    skeleton: Skeleton
    source: str
    frames: int
    seconds: float
    created_at: datetime
    tags: Tags

    @property
    def member(self) -> Member:
        return Member(self.id, self.person_id, self.content_hash, self.skeleton)


def encode_joints(skeleton: Skeleton) -> str:
    return " ".join(skeleton.joints)


@cache
def decode_skeleton(layout: str, joints: str) -> Skeleton:
    return Skeleton(LAYOUTS[layout], tuple(map(Joint, joints.split())))


def pack(recording: Recording, usable: Skeleton | None = None) -> PackedRecording:
    """The recording as it is. Its facts list the `usable` joints, which are all by default."""
    usable = usable or recording.skeleton
    facts = {
        "content_hash": recording.content_hash,
        "layout": recording.layout.name,
        "joints": encode_joints(usable),
        "body_id": storable(recording.body_id),
        "frames": len(recording),
        "seconds": recording.seconds,
    }
    arrays: Arrays = {"times": recording.times, "positions": recording.positions}
    if recording.confidence is not None:
        arrays["confidence"] = recording.confidence
    if recording.cuts:
        arrays["cuts"] = np.array(recording.cuts)
    if usable != recording.skeleton:
        arrays["joints"] = np.array(encode_joints(recording.skeleton), np.bytes_)
    return PackedRecording(facts, arrays)


def insert_recording(
    session: Session, packed: PackedRecording, role: Role, source: str, **columns: object
) -> int:
    connection = session.connection()
    facts = packed.facts | columns | {"role": role.value, "source": storable(source)}
    recording_id: int = connection.scalars(_INSERT_FACTS, facts).one()
    connection.execute(_INSERT_MOTION, {"recording_id": recording_id, "arrays": packed.arrays})
    return recording_id


def insert_enrolled(
    session: Session,
    recording: Recording,
    source: str,
    person_id: int,
    usable: Skeleton,
    station: str | None,
) -> int:
    packed = pack(recording, usable)
    return insert_recording(
        session, packed, Role.ENROLLED, source, person_id=person_id, station=station
    )


def enrolled_twin(session: Session, recording: Recording) -> Twin | None:
    """The enrolled recording with these coordinates, if any."""
    hashes = {"content_hash": recording.content_hash, "origin": recording.origin}
    row = session.connection().execute(_SAME_CONTENT, hashes).first()
    return Twin._make(row) if row else None


def recording_row(session: Session, recording_id: int) -> RecordingRow:
    row = session.get(RecordingRow, recording_id) if abs(recording_id) <= LARGEST_ID else None
    if row is None:
        raise ErasedMeanwhileError(_GONE)
    return row


def read_recording(session: Session, recording_id: int) -> Recording:
    key = {"id": recording_id if abs(recording_id) <= LARGEST_ID else None}
    if (row := session.connection().execute(_FRAMES, key).first()) is None:
        raise ErasedMeanwhileError(_GONE)
    arrays = row.arrays
    joints = arrays["joints"].item().decode() if "joints" in arrays else row.joints
    return Recording(
        decode_skeleton(row.layout, joints),
        np.asarray(arrays["times"]),
        np.asarray(arrays["positions"]),
        arrays.get("confidence"),
        row.body_id,
        cuts=tuple(arrays["cuts"].tolist()) if "cuts" in arrays else (),
    )


def load_recording(gallery: GalleryStore, recording_id: int) -> Recording:
    with gallery.reading() as session:
        return read_recording(session, recording_id)


def list_recordings(
    gallery: GalleryStore,
    person_id: int | None = None,
    ids: Collection[int] | None = None,
    where: TagFilter | None = None,
) -> list[StoredRecording]:
    """The enrolled recordings of one person, with these ids or tags, or all; oldest first."""
    query = select(RecordingRow).where(IS_ENROLLED).order_by(RecordingRow.id)
    if person_id is not None:
        query = query.where(RecordingRow.person_id == person_id)
    if ids is not None and len(ids) <= IDS_PER_QUERY:
        query = query.where(RecordingRow.id.in_(ids))
    with gallery.reading() as session:
        return [
            StoredRecording(
                *(row.id, row.person_id, row.content_hash, decode_skeleton(row.layout, row.joints)),
                *(row.source, row.frames, row.seconds, row.created_at, row.tags),
            )
            for row in session.connection().execute(query).all()
            if (ids is None or row.id in ids) and (not where or matches(row.tags, where))
        ]


def total_walking(gallery: GalleryStore, person_id: int | None) -> dict[Layout, list[Walking]]:
    """By layout, for one person or for each; in order of enrolment."""
    query = (
        select(RecordingRow.layout, func.count(), func.sum(RecordingRow.seconds))
        .where(IS_ENROLLED)
        .group_by(RecordingRow.layout, RecordingRow.person_id)
        .order_by(func.min(RecordingRow.id))
    )
    if person_id is not None:
        query = query.where(RecordingRow.person_id == person_id)
    totals: dict[Layout, list[Walking]] = {}
    with gallery.reading() as session:
        for name, walks, seconds in session.connection().execute(query).all():
            totals.setdefault(LAYOUTS[name], []).append(Walking(walks, seconds))
    return totals


def last_enrolled_id(gallery: GalleryStore) -> int:
    with gallery.reading() as session:
        return session.scalar(select(func.max(RecordingRow.id)).where(IS_ENROLLED)) or 0


def move_recording(gallery: GalleryStore, recording_id: int, person_id: int) -> None:
    """File a recording under another person. Its faces follow only if theirs are kept."""
    with gallery.writing() as session:
        person = person_row(session, person_id)
        recording_row(session, recording_id).person_id = person.id
        its_faces = FaceRow.recording_id == recording_id
        if person.keeps_faces:
            session.execute(update(FaceRow).where(its_faces).values(person_id=person.id))
        else:
            delete_crops(session, its_faces)


def list_members(session: Session, layout: Layout | None = None) -> list[Member]:
    """The enrolled recordings of one layout, or of all; oldest first."""
    members = listing(session, _read_members)
    if layout is None or all(each.layout == layout for each in skeletons_of(members)):
        return members
    return [each for each in members if each.skeleton.layout.name == layout.name]


def skeletons_of(members: Iterable[Member]) -> Collection[Skeleton]:
    """Thousands of members share a few, which are far quicker told apart by identity."""
    skeletons = list(map(attrgetter("skeleton"), members))
    return dict(zip(map(id, skeletons), skeletons, strict=True)).values()


def enrolled_ids(session: Session) -> set[int]:
    return set(session.connection().scalars(select(RecordingRow.id).where(IS_ENROLLED)))


def count_enrolled(session: Session) -> int:
    return session.connection().scalars(select(func.count()).where(IS_ENROLLED)).one()


def _read_members(session: Session) -> list[Member]:
    """Of a recording that has been read before, only the owner can have changed."""
    connection, known = session.connection(), lasting_memo(session, "members")
    owners = connection.execute(_OWNERS).all()
    if unread := [key for key, _ in owners if key not in known]:
        query = select(*_MEMBER_COLUMNS).where(IS_ENROLLED, RecordingRow.id >= unread[0])
        for key, person_id, content_hash, name, joints in connection.execute(query).all():
            known[key] = Member(key, person_id, content_hash, decode_skeleton(name, joints))
    return [
        member if (member := known[key]).person_id == owner else member._replace(person_id=owner)
        for key, owner in owners
    ]
