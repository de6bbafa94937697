"""Adding recordings to people."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum, auto
from functools import partial

from sqlalchemy.orm import Session

from stature.errors import FileError, StatureError, cause_of
from stature.features.face_descriptors import spread_evenly
from stature.features.face_pictures import with_pictured_faces
from stature.features.measures import AVAILABLE_MEASURES, BODY_MEASURES
from stature.formats import AUTOMATIC, AmbiguousFileError, ReadOptions, RecordingFile
from stature.formats.pictures import PictureIndex
from stature.gallery.crops import store_crops
from stature.gallery.names import tidy_name
from stature.gallery.people import Person, add_person, only_person_named, person_row, person_with_id
from stature.gallery.recordings import enrolled_twin, insert_recording
from stature.gallery.samples import store_features
from stature.gallery.store import Gallery, GalleryError
from stature.identifiers import VERIFIER
from stature.parallel import in_parallel
from stature.progress import Progress, counted, silent
from stature.skeleton import Recording
from stature.skeleton.quality import describe_dropped
from stature.tracking import SeveralBodiesError
from stature.tracking.measuring import Measured, measure_file, measure_recording
from stature.words import count_of
from stature_db.tables import Role

_EVERYDAY_FEATURES = (AVAILABLE_MEASURES, BODY_MEASURES, *VERIFIER.extractors)
"""Computed at enrolment, so that the person is recognisable right away."""
_FACES_PER_RECORDING = 10


class Status(StrEnum):
    ENROLLED = auto()
    DUPLICATE = auto()
    REFUSED = auto()


@dataclass(frozen=True)
class Enrollee:
    """Whom to enrol: the person with `id`, or else the one with `name`, who may be new.

    Attributes:
        name: For files, None takes each one's folder name.
        is_new: Someone new, even if another person has the name.
        keeps_faces: Turn the person's faces on. False leaves them as they are.
    """

    name: str | None = None
    id: int | None = None
    is_new: bool = False
    consented_on: date | None = None
    keeps_faces: bool = False


@dataclass(frozen=True)
class Submission:
    """A file to enrol. With a `pattern`, its own name stands in for its folder's."""

    file: RecordingFile
    enrollee: Enrollee = Enrollee()
    pattern: str | None = None
    options: ReadOptions = AUTOMATIC
    bodies: Sequence[str] = ()

    def named_enrollee(self) -> Enrollee:
        if self.enrollee.name is not None:
            return self.enrollee
        return replace(self.enrollee, name=tidy_name(self.file.person(self.pattern)))


@dataclass(frozen=True)
class Outcome:
    """What became of one recording.

    Attributes:
        remark: The cause, unless it was enrolled.
        needs_choice: It was refused only for want of a choice of body or of reading options.
        notes: What was chosen, mended or left out to enrol it.
        warning: Why it may be misfiled, once its batch has been checked.
        faces: How many faces were kept from it.
        skipped_pictures: Those beside it that gave no face, and why.
    """

    source: str
    status: Status
    person: Person | None = None
    remark: str = ""
    recording_id: int | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    needs_choice: bool = False
    warning: str | None = None
    faces: int = 0
    skipped_pictures: Sequence[FileError] = ()
    notes: Sequence[str] = ()

    @property
    def details(self) -> str:
        skipped = len(self.skipped_pictures)
        parts = [
            self.remark or describe_dropped(self.dropped),
            *self.notes,
            f"{count_of(self.faces, 'face')} kept" if self.faces else "",
            f"{count_of(skipped, 'picture')} skipped" if skipped else "",
        ]
        return "; ".join(filter(None, parts))


class Enroller:
    """Enrols one batch, within which a new enrollee stays the same person."""

    def __init__(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self._people: dict[Enrollee, int] = {}
        self._pictures = PictureIndex()

    def enrol(self, recording: Recording, enrollee: Enrollee, source: str) -> Outcome:
        """Store a recording, its features and, if they are new, its person, in one transaction.

        Raises:
            StatureError: If the recording is refused.
        """
        return self._store(measure_recording(_EVERYDAY_FEATURES, recording), enrollee, source)

    def enrol_files(
        self, submissions: Sequence[Submission], progress: Progress = silent
    ) -> Iterator[Outcome]:
        """Enrol each file in turn. A bad one is refused, and the rest go on."""
        requests = [(each.file, each.options, each.bodies) for each in submissions]
        with closing(in_parallel(partial(measure_file, _EVERYDAY_FEATURES), requests)) as readings:
            for submission in counted(submissions, "Enrolling", progress):
                yield self._store_or_refuse(submission, next(readings))

    def _keeps_faces(self, enrollee: Enrollee) -> bool:
        with self.gallery.reading() as session:
            person = _existing_person(session, enrollee)
            return enrollee.keeps_faces or bool(
                person and person_row(session, person.id).keeps_faces
            )

    def _store_or_refuse(self, submission: Submission, reading: Callable[[], Measured]) -> Outcome:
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
            outcome = self._store(measured, enrollee, str(file.path))
            return replace(outcome, skipped_pictures=skipped)
        except GalleryError:
            raise
        except StatureError as error:
            open_question = isinstance(error, AmbiguousFileError | SeveralBodiesError)
            return Outcome(
                str(file.path), Status.REFUSED, remark=cause_of(error), needs_choice=open_question
            )

    def _store(self, measured: Measured, enrollee: Enrollee, source: str) -> Outcome:
        recording, sample = measured.recording, measured.sample
        with self.gallery.writing() as session:
            person = _existing_person(
                session, replace(enrollee, id=self._people.get(enrollee, enrollee.id))
            )
            if twin := enrolled_twin(session, recording):
                if person is None or person.id != twin.person_id:
                    owner = person_with_id(session, twin.person_id)
                    raise StatureError(f"this recording is already enrolled as {owner.label}")
                remark = f"already enrolled from {twin.source}"
                faces = _apply_consent(session, person, enrollee, recording, twin.id)
                return Outcome(source, Status.DUPLICATE, person, remark, twin.id, faces=faces)

            person = person or person_with_id(session, add_person(session, enrollee.name or "").id)
            key = insert_recording(
                session, recording, Role.ENROLLED, source, person.id, usable=sample.skeleton
            )
            store_features(session, key, sample, _EVERYDAY_FEATURES)
            faces = _apply_consent(session, person, enrollee, recording, key)
        self._people[enrollee] = person.id
        dropped = dict(recording.dropped)
        return Outcome(
            source, Status.ENROLLED, person, "", key, dropped, faces=faces, notes=measured.notes
        )


def summarise(outcomes: Collection[Outcome]) -> str:
    doubtful = sum(bool(outcome.warning) for outcome in outcomes)
    counts = Counter(outcome.status for outcome in outcomes)
    people = {each.person for each in outcomes if each.status is Status.ENROLLED}
    return (
        f"Enrolled {count_of(counts[Status.ENROLLED], 'recording')} "
        f"of {count_of(len(people), 'person')}; "
        f"skipped {count_of(counts[Status.DUPLICATE], 'duplicate')}; "
        f"refused {counts[Status.REFUSED]:,}."
    ) + f" Check {count_of(doubtful, 'recording')} that may be misfiled." * bool(doubtful)


def _existing_person(session: Session, enrollee: Enrollee) -> Person | None:
    if enrollee.id is not None:
        return person_with_id(session, enrollee.id)
    return None if enrollee.is_new else only_person_named(session, enrollee.name or "")


def _apply_consent(
    session: Session, person: Person, enrollee: Enrollee, recording: Recording, recording_id: int
) -> int:
    """Note what the person agreed to, and keep the faces that this allows. Returns how many."""
    if not (enrollee.consented_on or enrollee.keeps_faces or recording.faces):
        return 0
    row = person_row(session, person.id)
    row.consented_on = row.consented_on or enrollee.consented_on
    row.keeps_faces |= enrollee.keeps_faces
    faces = spread_evenly(recording.faces, _FACES_PER_RECORDING)
    return len(store_crops(session, row, [face.crop for face in faces], recording_id))
