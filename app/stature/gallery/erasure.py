"""Removing people and recordings so that nothing of them is left."""

import re
from collections.abc import Collection
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, delete, or_, select, update
from sqlalchemy.orm import Session

from stature.gallery.crops import delete_crops
from stature.gallery.names import fold_name, tidy_name
from stature.gallery.people import people_named, person_row
from stature.gallery.preferences import read_preference, write_preference
from stature.gallery.recordings import IS_TAKE
from stature.gallery.store import Gallery, storage_errors
from stature.progress import Progress, Step, silent
from stature_db.backups import automatic_backups
from stature_db.errors import explained
from stature_db.tables import (
    CandidateRow,
    FaceRow,
    ModelRow,
    PersonRow,
    RecordingRow,
    ResultRow,
    SeenRow,
)

_ERASURE = "erasure"


def erase_people(gallery: Gallery, ids: Collection[int], progress: Progress = silent) -> None:
    """Remove people with their recordings, faces, features, probes, results and models.

    Automatic backups hold them too, so those are deleted. Backups that a user made are not.
    """
    progress(Step("Erasing"))
    with gallery.writing() as session:
        names = {person_row(session, person_id).name for person_id in ids}
        _delete_results(session, _concerning(ids))
        delete_crops(session, FaceRow.person_id.in_(ids))
        _delete_recordings(session, RecordingRow.person_id.in_(ids))
        session.execute(delete(PersonRow).where(PersonRow.id.in_(ids)))
        _forget_names(session, [name for name in names if not people_named(session, name)])
        write_preference(session, _ERASURE, {"unfinished": True})
    _wipe_traces(gallery)


def erase_faces(gallery: Gallery, person_id: int, progress: Progress = silent) -> None:
    """Turn a person's faces off, and remove them as thoroughly as `erase_people` would."""
    progress(Step("Erasing"))
    with gallery.writing() as session:
        person_row(session, person_id).keeps_faces = False
        delete_crops(session, FaceRow.person_id == person_id)
        write_preference(session, _ERASURE, {"unfinished": True})
    _wipe_traces(gallery)


def erase_recording(gallery: Gallery, recording_id: int) -> None:
    """Remove one recording, with its features and faces and the models that were fitted on it."""
    with gallery.writing() as session:
        _delete_recordings(session, RecordingRow.id == recording_id)


def erase_results(gallery: Gallery, ids: Collection[int]) -> None:
    with gallery.writing() as session:
        _delete_results(session, ResultRow.id.in_(ids))


def tidy_up(gallery: Gallery) -> None:
    """Drop clips whose time is up, and finish an erasure that was interrupted."""
    expired = RecordingRow.expires_at <= datetime.now(UTC)
    with gallery.reading() as session:
        any_expired = session.scalar(select(RecordingRow.id).where(expired).limit(1))
        unfinished = read_preference(session, _ERASURE).get("unfinished")
    if any_expired:
        with gallery.writing() as session:
            _delete_recordings(session, expired)
        with storage_errors():
            gallery.database.empty_journal()
    if unfinished:
        _wipe_traces(gallery)


def _concerning(ids: Collection[int]) -> ColumnElement[bool]:
    """Results that name these people, or whose probe may well be one of them."""
    ranked_first = select(CandidateRow.result_id).where(
        CandidateRow.person_id.in_(ids), CandidateRow.rank == 0
    )
    their_content = select(RecordingRow.content_hash).where(RecordingRow.person_id.in_(ids))
    copies = select(RecordingRow.id).where(RecordingRow.content_hash.in_(their_content))
    return or_(
        ResultRow.person_id.in_(ids),
        ResultRow.claimed_id.in_(ids),
        ResultRow.true_person_id.in_(ids),
        ResultRow.id.in_(ranked_first),
        ResultRow.probe_id.in_(copies),
    )


def _delete_results(session: Session, condition: ColumnElement[bool]) -> None:
    probes = session.scalars(delete(ResultRow).where(condition).returning(ResultRow.probe_id)).all()
    for probe_id in filter(None, probes):
        session.execute(delete(RecordingRow).where(RecordingRow.id == probe_id))


def _delete_recordings(session: Session, condition: ColumnElement[bool]) -> None:
    delete_crops(session, FaceRow.recording_id.in_(select(RecordingRow.id).where(condition)))
    fitted_on_them = select(SeenRow.model_id).join(RecordingRow).where(condition)
    session.execute(delete(ModelRow).where(ModelRow.id.in_(fitted_on_them)))
    session.execute(delete(RecordingRow).where(condition))


def _forget_names(session: Session, names: Collection[str]) -> None:
    """File paths often carry names, and may remain on other people's rows."""
    if not names:
        return
    folded = set(map(fold_name, names))
    for result_id, source in session.execute(select(ResultRow.id, ResultRow.source)).all():
        # A probe from a folder with the person's name is theirs, whatever was decided.
        if folded.intersection(map(fold_name, re.split(r"[/\\]", source)[-2:-1])):
            _delete_results(session, ResultRow.id == result_id)

    takes = select(RecordingRow.id, RecordingRow.source).where(IS_TAKE)
    theirs = [key for key, name in session.execute(takes) if fold_name(name) in folded]
    session.execute(delete(RecordingRow).where(RecordingRow.id.in_(theirs)))

    words = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    mention = re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])", re.IGNORECASE)
    for table in (RecordingRow, ResultRow):
        for key, source in session.execute(select(table.id, table.source)).all():
            redacted, count = mention.subn("[erased]", tidy_name(source))
            if count:
                session.execute(update(table).where(table.id == key).values(source=redacted))


def _wipe_traces(gallery: Gallery) -> None:
    with storage_errors():
        for backup in automatic_backups(gallery.path):
            with explained(backup):
                backup.unlink(missing_ok=True)
        gallery.database.rebuild()
        gallery.database.empty_journal()
    with gallery.writing() as session:
        write_preference(session, _ERASURE, {})
