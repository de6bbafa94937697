"""Adding recordings to people."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import islice

from stature.errors import FileError, StatureError, cause_of
from stature.features.face_pictures import with_pictured_faces
from stature.features.measures import AVAILABLE_MEASURES, BODY_MEASURES
from stature.formats import AUTOMATIC, AmbiguousFileError, ReadOptions, RecordingFile
from stature.formats.labelling import BY_FOLDER, Labeller
from stature.formats.pictures import PictureIndex
from stature.gallery.records.enrolment import EnrolmentOutcome, EnrolmentStatus
from stature.gallery.records.names import tidy_name
from stature.gallery.records.person import Enrollee, Person
from stature.gallery.storage.consents import store_consent
from stature.gallery.storage.diagnoses import add_diagnoses
from stature.gallery.storage.events import running_event_id
from stature.gallery.storage.faces import store_faces_of
from stature.gallery.storage.features import store_features
from stature.gallery.storage.folder_options import remembered_options
from stature.gallery.storage.people import (
    add_person,
    existing_person,
    person_row,
    person_with_id,
    reason_to_forget,
)
from stature.gallery.storage.recordings import enrolled_twin, insert_enrolled
from stature.gallery.storage.store import GalleryError, GalleryStore, Transaction
from stature.gallery.storage.tags import add_tags
from stature.gallery.storage.takes import UnfinishedTake, discard_take
from stature.identifiers import VERIFIER
from stature.parallel import in_parallel
from stature.progress import Progress, counted, silent
from stature.skeleton import Recording
from stature.tags import CAPTURED, Tags, tidy_tags
from stature.tracking import SeveralBodiesError
from stature.tracking.measuring import Measured, measure_file, measure_recording

_EVERYDAY_FEATURES = (AVAILABLE_MEASURES, BODY_MEASURES, *VERIFIER.extractors)
"""Computed at enrolment, so that the person is recognisable right away."""
_FEWEST_SAVES, _MOST_FILES_PER_SAVE = 40, 16


@dataclass(frozen=True)
class Submission:
    """A file to enrol. The labeller gives its tags, and its person if the enrollee has no name."""

    file: RecordingFile
    enrollee: Enrollee = field(default_factory=Enrollee)
    labeller: Labeller = BY_FOLDER
    options: ReadOptions = AUTOMATIC
    bodies: Sequence[str] = ()

    def named_enrollee(self) -> Enrollee:
        if self.enrollee.name is not None or self.enrollee.id is not None:
            return self.enrollee
        return replace(self.enrollee, name=tidy_name(self.labeller.person_of(self.file)))


@dataclass(frozen=True)
class _Ready:
    """A recording with nothing left to do but store it."""

    measured: Measured
    enrollee: Enrollee
    source: str
    tags: Tags
    skipped_pictures: Sequence[FileError] = ()


class Enroller:
    """Enrols one batch, within which a new enrollee stays the same person."""

    def __init__(self, gallery: GalleryStore) -> None:
        self.gallery = gallery
        self._people: dict[Enrollee, int] = {}
        self._admitted: dict[Enrollee, Person] = {}
        """Those found in this transaction, during which nobody else can change them."""
        self._pictures = PictureIndex()
        self._event_id: int | None = None

    def enrol(
        self, recording: Recording, enrollee: Enrollee, source: str, tags: Tags | None = None
    ) -> EnrolmentOutcome:
        """Store a recording, its features and, if they are new, its person, in one transaction.

        Raises:
            StatureError: If the recording is refused.
        """
        measured = measure_recording(_EVERYDAY_FEATURES, recording)
        with self._writing() as session:
            return self._store(session, _Ready(measured, enrollee, source, tags or {}))

    def enrol_files(
        self, submissions: Sequence[Submission], progress: Progress = silent
    ) -> Iterator[EnrolmentOutcome]:
        """Enrol each file in turn. A bad one is refused, and the rest go on.

        An outcome is given once it is on the disk. Waiting for that takes longer than reading a
        file, so a long batch is saved several files at a time.
        """
        with self.gallery.reading() as session:
            self._note_event(session)
        remembered = remembered_options(self.gallery)
        requests = [
            (each.file, each.options.over(remembered(each.file)), each.bodies)
            for each in submissions
        ]
        at_once = min(1 + len(submissions) // _FEWEST_SAVES, _MOST_FILES_PER_SAVE)
        with closing(in_parallel(partial(measure_file, _EVERYDAY_FEATURES), requests)) as readings:
            turns = counted(submissions, "Enrolling", progress)
            while group := [self._prepare(each, next(readings)) for each in islice(turns, at_once)]:
                yield from self._store_each(group)

    def _note_event(self, session: Transaction) -> None:
        self._event_id = self._event_id or running_event_id(session)

    def _keeps_faces(self, enrollee: Enrollee) -> bool:
        with self.gallery.reading() as session:
            person = existing_person(session, enrollee)
            return enrollee.keeps_faces or bool(
                person and person_row(session, person.id).keeps_faces
            )

    def _prepare(
        self, submission: Submission, reading: Callable[[], Measured]
    ) -> _Ready | EnrolmentOutcome:
        file = submission.file
        try:
            measured = reading()
            enrollee, skipped = submission.named_enrollee(), list[FileError]()
            pictures = self._pictures.beside(file)
            if pictures and self._keeps_faces(enrollee):
                pictured, skipped = with_pictured_faces(
                    measured.recording, measured.company, pictures
                )
                measured = replace(measured, recording=pictured)
            tags = submission.labeller.tags_of(file)
            return _Ready(measured, enrollee, str(file.path), tags, skipped)
        except GalleryError:
            raise
        except StatureError as error:
            return _refusal(str(file.path), error)

    def _store_each(self, group: Sequence[_Ready | EnrolmentOutcome]) -> list[EnrolmentOutcome]:
        refused = [each for each in group if isinstance(each, EnrolmentOutcome)]
        if len(refused) == len(group):
            return refused
        try:
            with self._writing() as session:
                return [
                    self._store(session, each) if isinstance(each, _Ready) else each
                    for each in group
                ]
        except GalleryError:
            raise
        except StatureError as error:
            if len(group) == 1:
                return [_refusal(group[0].source, error)]
        # One of them is refused, and must take none of the others with it.
        return [outcome for each in group for outcome in self._store_each([each])]

    @contextmanager
    def _writing(self) -> Iterator[Transaction]:
        known, self._admitted = dict(self._people), {}
        try:
            with self.gallery.writing() as session:
                self._note_event(session)
                yield session
        except BaseException:
            self._people = known  # whoever was added is not there after all
            raise

    def _store(self, session: Transaction, ready: _Ready) -> EnrolmentOutcome:
        recording, enrollee = ready.measured.recording, ready.enrollee
        person = self._admitted.get(enrollee) or self._admit(session, enrollee)
        twin = enrolled_twin(session, recording)
        if twin and (person is None or person.id != twin.person_id):
            owner = person_with_id(session, twin.person_id)
            raise StatureError(f"this recording is already enrolled as {owner.label}")
        if person is None:
            person = person_with_id(session, add_person(session, enrollee.name or "").id)
            self._admitted.clear()  # someone may have a namesake now
        key = twin.id if twin else self._insert(session, ready, person)
        add_tags(session, key, ready.tags)
        store_consent(session, person.id, enrollee)
        outcome = EnrolmentOutcome(
            ready.source,
            EnrolmentStatus.DUPLICATE if twin else EnrolmentStatus.ENROLLED,
            person,
            recording_id=key,
            faces=store_faces_of(session, recording, key, person.id),
            skipped_pictures=ready.skipped_pictures,
        )
        self._people[enrollee], self._admitted[enrollee] = person.id, person
        if twin:
            return replace(outcome, remark=f"already enrolled from {twin.source}")
        return replace(outcome, dropped=dict(recording.dropped), notes=ready.measured.notes)

    def _admit(self, session: Transaction, enrollee: Enrollee) -> Person | None:
        """The person, unless they are new."""
        meant = replace(enrollee, id=self._people.get(enrollee, enrollee.id))
        if reason := reason_to_forget(session, meant):
            raise StatureError(reason)
        person = existing_person(session, meant)
        # A batch may outlast its event, and must not turn the last visitors into staff.
        visitor = Enrollee(event_id=self._event_id)
        if person is None and (reason := reason_to_forget(session, visitor)):
            raise StatureError(reason)
        return person

    def _insert(self, session: Transaction, ready: _Ready, person: Person) -> int:
        measured, station = ready.measured, self.gallery.database.station
        key = insert_enrolled(
            session, measured.recording, ready.source, person.id, measured.sample.skeleton, station
        )
        store_features(session, key, measured.sample, _EVERYDAY_FEATURES)
        if measured.diagnosis is not None:
            add_diagnoses(session, {key: measured.diagnosis})
        return key


def _refusal(source: str, error: StatureError) -> EnrolmentOutcome:
    is_open = isinstance(error, AmbiguousFileError | SeveralBodiesError)
    return EnrolmentOutcome(
        source, EnrolmentStatus.REFUSED, remark=cause_of(error), needs_choice=is_open
    )


def save_take(gallery: GalleryStore, take: UnfinishedTake) -> EnrolmentOutcome:
    source = f"Recorded on {datetime.now():%Y-%m-%d %H:%M}"
    tags = tidy_tags({CAPTURED: take.recorded_at.astimezone().replace(tzinfo=None)})
    outcome = Enroller(gallery).enrol(take.recording, take.enrollee, source, tags)
    discard_take(gallery, take.id)
    return outcome
