"""Enrolment takes that are not saved yet. Keeping them here lets them survive a crash."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, select

from stature.gallery.enrolment import Enrollee, Enroller, Outcome
from stature.gallery.recordings import IS_TAKE, insert_recording, read_recording
from stature.gallery.results import clip_expiry
from stature.gallery.store import Gallery
from stature.skeleton import Recording
from stature_db.tables import PersonRow, RecordingRow, Role


@dataclass(frozen=True)
class UnfinishedTake:
    """`id` is None if the take could not be written to the gallery."""

    id: int | None
    enrollee: Enrollee
    recording: Recording


def keep_take(
    gallery: Gallery, recording: Recording, enrollee: Enrollee, replaces: int | None
) -> int | None:
    """Store a take in place of its earlier state. None if its person was erased meanwhile.

    A new person has no row yet, so the take's source holds their name.
    """
    with gallery.writing() as session:
        session.execute(delete(RecordingRow).where(IS_TAKE, RecordingRow.id == replaces))
        if enrollee.id is not None and session.get(PersonRow, enrollee.id) is None:
            return None
        name = enrollee.name or ""
        return insert_recording(session, recording, Role.TAKE, name, enrollee.id, clip_expiry(None))


def discard_take(gallery: Gallery, take_id: int | None) -> None:
    with gallery.deleting() as session:
        session.execute(delete(RecordingRow).where(IS_TAKE, RecordingRow.id == take_id))


def latest_take(gallery: Gallery) -> UnfinishedTake | None:
    query = select(RecordingRow).where(IS_TAKE).order_by(RecordingRow.id.desc()).limit(1)
    with gallery.reading() as session:
        row = session.scalar(query)
        if row is None:
            return None
        # Recording starts only once consent is given.
        enrollee = Enrollee(
            row.source, row.person_id, consented_on=row.created_at.astimezone().date()
        )
        return UnfinishedTake(row.id, enrollee, read_recording(session, row.id))


def save_take(gallery: Gallery, take: UnfinishedTake) -> Outcome:
    source = f"Recorded on {datetime.now():%Y-%m-%d %H:%M}"
    outcome = Enroller(gallery).enrol(take.recording, take.enrollee, source)
    discard_take(gallery, take.id)
    return outcome
