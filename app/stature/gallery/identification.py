"""Identifying the bodies in files, and logging what was decided."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from stature.errors import FileError, StatureError
from stature.features.face_pictures import with_pictured_faces
from stature.formats import AUTOMATIC, ReadOptions, RecordingFile
from stature.formats.bodies import choose_body
from stature.formats.pictures import Picture, PictureIndex
from stature.gallery.answers import Identification
from stature.gallery.people import Person
from stature.gallery.recognition import Recogniser
from stature.gallery.results import log_result
from stature.gallery.store import GalleryError
from stature.progress import Progress, counted, silent
from stature.skeleton import Recording


@dataclass(frozen=True)
class Question:
    """What to ask of each file.

    Attributes:
        claimed: Check that it is this person, rather than ask who it is.
        seconds: Use only so much of the start.
        body: Only this body; otherwise each body in the file.
        options: How to read each file.
        logged: Whether the answers go to the log of results.
    """

    claimed: Person | None = None
    seconds: float | None = None
    body: str | None = None
    options: Callable[[RecordingFile], ReadOptions] = lambda _: AUTOMATIC
    logged: bool = True


@dataclass(frozen=True)
class Answer:
    """The answer for one body. `has_company` if its file holds others too."""

    source: str
    recording: Recording
    identification: Identification
    result_id: int | None
    has_company: bool
    skipped_pictures: Sequence[FileError] = ()


def identify_files(
    recogniser: Recogniser,
    files: Sequence[RecordingFile],
    question: Question,
    progress: Progress = silent,
) -> Iterator[Answer | FileError]:
    """One answer per body. A bad file gives its error instead, and the rest go on."""
    index = PictureIndex()
    for file in counted(files, "Identifying", progress):
        try:
            pictures = index.beside(file) if recogniser.uses_faces else []
            yield from _identify_file(recogniser, file, pictures, question, progress)
        except GalleryError:
            raise
        except FileError as error:
            yield error
        except StatureError as error:
            yield FileError(file.path, str(error))


def _identify_file(
    recogniser: Recogniser,
    file: RecordingFile,
    pictures: Sequence[Picture],
    question: Question,
    progress: Progress,
) -> Iterator[Answer]:
    bodies = file.read(question.options(file))
    for body in bodies if question.body is None else [choose_body(bodies, question.body)]:
        whole, skipped = with_pictured_faces(body, [each.body_id for each in bodies], pictures)
        recording = whole if question.seconds is None else whole.clip(0, question.seconds)
        identification = recogniser.identify(recording, question.claimed, progress)
        result_id = None
        if question.logged:
            result_id = log_result(recogniser.gallery, identification, recording, str(file.path))
        yield Answer(str(file.path), recording, identification, result_id, len(bodies) > 1, skipped)
