"""Removing people and recordings so that nothing of them is left."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, delete, or_, select, true, update
from sqlalchemy.orm import Session

from stature.gallery.answers import NEAR_MISS_CHANCE
from stature.gallery.crops import delete_crops
from stature.gallery.mentions import Mentions
from stature.gallery.names import fold_name
from stature.gallery.people import people_named, person_row
from stature.gallery.preferences import read_preference, write_preference
from stature.gallery.recordings import IS_TAKE
from stature.gallery.results import UNKNOWN_CLIP_DAYS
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
_IDS_PER_STATEMENT = 10_000
_IS_NOBODYS = ResultRow.person_id.is_(None) & ResultRow.true_person_id.is_(None)


def erase_people(gallery: Gallery, ids: Collection[int], progress: Progress = silent) -> None:
    """Remove people with their recordings, faces, features, probes, results and models.

    Automatic backups hold them too, so those are deleted. Backups that a user made are not.
    """
    with _erasing(gallery, progress) as session:
        rows = [person_row(session, person_id) for person_id in ids]
        names = {name for row in rows for name in (row.name, *row.former_names)}
        _delete_results(session, _concerning(ids))
        delete_crops(session, FaceRow.person_id.in_(ids))
        _delete_recordings(session, RecordingRow.person_id.in_(ids))
        session.execute(delete(PersonRow).where(PersonRow.id.in_(ids)))
        if unshared := [name for name in names if not people_named(session, name)]:
            _forget_names(session, unshared)


def erase_faces(gallery: Gallery, person_id: int, progress: Progress = silent) -> None:
    """Turn a person's faces off, and remove them as thoroughly as `erase_people` would."""
    with _erasing(gallery, progress) as session:
        person_row(session, person_id).keeps_faces = False
        delete_crops(session, FaceRow.person_id == person_id)


def erase_recording(gallery: Gallery, recording_id: int) -> None:
    """Remove one recording, with its features and faces and the models that were fitted on it."""
    with gallery.deleting() as session:
        _delete_recordings(session, RecordingRow.id == recording_id)


def erase_results(gallery: Gallery, ids: Sequence[int]) -> None:
    with gallery.deleting() as session:
        _delete_listed_results(session, ids)


def tidy_up(gallery: Gallery) -> None:
    """Drop what has expired, and finish an erasure that was interrupted."""
    now = datetime.now(UTC)
    expired = RecordingRow.expires_at <= now
    with gallery.reading() as session:
        any_expired = session.scalar(select(RecordingRow.id).where(expired).limit(1))
        unfinished = read_preference(session, _ERASURE)
    if any_expired:
        with gallery.deleting() as session:
            _delete_recordings(session, expired)
    # Automatic backups hold unknown people's clips too.
    _delete_backups(gallery, made_before=now - timedelta(days=UNKNOWN_CLIP_DAYS))
    if unfinished:
        _wipe_traces(gallery, datetime.fromisoformat(unfinished["begun"]))


@contextmanager
def _erasing(gallery: Gallery, progress: Progress) -> Iterator[Session]:
    """A transaction whose deletions leave no trace, even if the process dies right after it."""
    progress(Step("Erasing"))
    with gallery.writing() as session:
        yield session
        begun = datetime.now(UTC)
        write_preference(session, _ERASURE, {"begun": begun.isoformat()})
    _wipe_traces(gallery, begun)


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
    """File paths often carry names, and so does a new person's unfinished take."""
    takes = session.execute(select(RecordingRow.id, RecordingRow.source).where(IS_TAKE))
    theirs = [key for key, name in takes if fold_name(name) in set(map(fold_name, names))]
    session.execute(delete(RecordingRow).where(RecordingRow.id.in_(theirs)))

    mentions = Mentions(names, others=session.scalars(select(PersonRow.name)).all())
    from_files = ~ResultRow.live
    nobodys = session.execute(select(ResultRow.id, ResultRow.source).where(from_files, _IS_NOBODYS))
    _delete_listed_results(session, [key for key, source in nobodys if mentions.occur_in(source)])
    for table, rows in ((RecordingRow, ~IS_TAKE), (ResultRow, true())):
        for source in session.scalars(select(table.source).where(rows).distinct()).all():
            if mentions.occur_in(source):
                redacted = mentions.removed_from(source)
                session.execute(
                    update(table).where(rows, table.source == source).values(source=redacted)
                )


def _wipe_traces(gallery: Gallery, begun: datetime) -> None:
    with storage_errors():
        gallery.database.rebuild()
        gallery.database.empty_journal()
    _delete_backups(gallery, made_before=begun)
    with gallery.writing() as session:
        write_preference(session, _ERASURE, {})


def _delete_backups(gallery: Gallery, made_before: datetime) -> None:
    for backup in automatic_backups(gallery.path, made_before):
        with storage_errors(), explained(backup):
            backup.unlink(missing_ok=True)
