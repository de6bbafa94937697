"""Removing people and recordings so that nothing of them is left."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from sqlalchemy import ColumnElement, delete, or_, select, true, update
from sqlalchemy.orm import Session

from stature.gallery.answers import NEAR_MISS_CHANCE
from stature.gallery.crops import delete_crops
from stature.gallery.names import fold_name
from stature.gallery.people import people_named, person_row
from stature.gallery.recordings import IS_TAKE
from stature.gallery.redaction import Redactor
from stature.gallery.results import UNKNOWN_CLIP_DAYS
from stature.gallery.store import Gallery
from stature.gallery.traces import (
    delete_backups,
    delete_backups_holding,
    delete_without_trace,
    finish_erasure,
    note_home,
)
from stature.progress import Progress, Step, silent
from stature.words import count_of
from stature_db.tables import (
    CandidateRow,
    FaceRow,
    ModelRow,
    PersonRow,
    RecordingRow,
    ResultRow,
    SeenRow,
)

_IDS_PER_STATEMENT = 10_000
_IS_NOBODYS = ResultRow.person_id.is_(None) & ResultRow.true_person_id.is_(None)


def erase_people(gallery: Gallery, ids: Collection[int], progress: Progress = silent) -> None:
    """Remove people with their recordings, faces, features, probes, results and models.

    Automatic backups hold them too, so those are deleted. Backups that a user made are not.
    """
    progress(Step("Erasing"))
    _make_way(gallery, ids)
    done = f"{count_of(len(ids), 'person')} {'was' if len(ids) == 1 else 'were'} erased"
    delete_without_trace(gallery, partial(_delete_people, ids=ids), done, keeps_backups=False)


def erase_faces(gallery: Gallery, person_id: int, progress: Progress = silent) -> None:
    """Turn a person's faces off, and remove them as thoroughly as `erase_people` would."""

    def delete_faces(session: Session) -> None:
        person_row(session, person_id).keeps_faces = False
        delete_crops(session, FaceRow.person_id == person_id)

    progress(Step("Erasing"))
    _make_way(gallery, [person_id])
    delete_without_trace(gallery, delete_faces, "the faces were erased", keeps_backups=False)


def erase_recording(gallery: Gallery, recording_id: int) -> None:
    """Remove one recording, with its features and faces and the models that were fitted on it."""
    work = partial(_delete_recordings, condition=RecordingRow.id == recording_id)
    delete_without_trace(gallery, work, "the recording was deleted")


def erase_results(gallery: Gallery, ids: Sequence[int]) -> None:
    work = partial(_delete_listed_results, ids=ids)
    delete_without_trace(gallery, work, "the results were deleted")


def tidy_up(gallery: Gallery) -> None:
    """Finish an erasure that was interrupted, and drop what has expired."""
    finish_erasure(gallery)
    now = datetime.now(UTC)
    # Automatic backups hold unknown people's clips too.
    delete_backups(gallery, made_before=now - timedelta(days=UNKNOWN_CLIP_DAYS))
    note_home(gallery)
    expired = RecordingRow.expires_at <= now
    with gallery.reading() as session:
        any_expired = session.scalar(select(RecordingRow.id).where(expired).limit(1))
    if any_expired:
        work = partial(_delete_recordings, condition=expired)
        delete_without_trace(gallery, work, "the expired clips were deleted")


def _make_way(gallery: Gallery, ids: Collection[int]) -> None:
    """The backups go first: that frees space, and a crash then cannot leave only them behind."""
    with gallery.writing() as session:
        for person_id in ids:
            person_row(session, person_id)
    delete_backups_holding(gallery, ids)


def _delete_people(session: Session, ids: Collection[int]) -> None:
    rows = [person_row(session, person_id) for person_id in ids]
    names = {name for row in rows for name in (row.name, *row.former_names)}
    _delete_results(session, _concerning(ids))
    delete_crops(session, FaceRow.person_id.in_(ids))
    _delete_recordings(session, RecordingRow.person_id.in_(ids))
    session.execute(delete(PersonRow).where(PersonRow.id.in_(ids)))
    if unshared := [name for name in names if not people_named(session, name)]:
        _forget_names(session, unshared)


def _concerning(ids: Collection[int]) -> ColumnElement[bool]:
    """Results that name these people, or that are nobody else's and may well be theirs."""
    is_likely = or_(
        CandidateRow.rank == 0, CandidateRow.is_rival, CandidateRow.chance >= NEAR_MISS_CHANCE
    )
    likely_theirs = select(CandidateRow.result_id).where(CandidateRow.person_id.in_(ids), is_likely)
    their_content = select(RecordingRow.content_hash).where(RecordingRow.person_id.in_(ids))
    copies = select(RecordingRow.id).where(RecordingRow.content_hash.in_(their_content))
    return or_(
        ResultRow.person_id.in_(ids),
        ResultRow.claimed_id.in_(ids),
        ResultRow.true_person_id.in_(ids),
        _IS_NOBODYS & ResultRow.id.in_(likely_theirs),
        ResultRow.probe_id.in_(copies),
    )


def _delete_listed_results(session: Session, ids: Sequence[int]) -> None:
    for start in range(0, len(ids), _IDS_PER_STATEMENT):
        _delete_results(session, ResultRow.id.in_(ids[start : start + _IDS_PER_STATEMENT]))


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
    """File paths often carry names, and so do notes and a new person's unfinished take."""
    takes = session.execute(select(RecordingRow.id, RecordingRow.source).where(IS_TAKE))
    theirs = [key for key, name in takes if fold_name(name) in set(map(fold_name, names))]
    session.execute(delete(RecordingRow).where(RecordingRow.id.in_(theirs)))

    redactor = Redactor(names, others=session.scalars(select(PersonRow.name)).all())
    from_files = ~ResultRow.live
    nobodys = session.execute(select(ResultRow.id, ResultRow.source).where(from_files, _IS_NOBODYS))
    _delete_listed_results(session, [key for key, source in nobodys if redactor.names_them(source)])
    for column, rows, redact in (
        (RecordingRow.source, ~IS_TAKE, redactor.redact_path),
        (RecordingRow.body_id, true(), redactor.redact_path),
        (ResultRow.source, true(), redactor.redact_path),
        (PersonRow.notes, true(), redactor.redact_prose),
    ):
        for text in session.scalars(select(column).where(rows).distinct()).all():
            if (redacted := redact(text)) != text:
                changed = update(column.class_).where(rows, column == text)
                session.execute(changed.values({column: redacted}))
