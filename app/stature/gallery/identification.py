"""Identifying the bodies in files, and logging what was decided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stature.errors import FileError, StatureError
from stature.formats import AUTOMATIC, ReadOptions, RecordingFile
from stature.gallery.bodies import choose_body
from stature.gallery.people import Person
from stature.gallery.recognition import Identification, Recogniser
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
    """

    claimed: Person | None = None
    seconds: float | None = None
    body: str | None = None
    options: ReadOptions = AUTOMATIC


@dataclass(frozen=True)
class Answer:
    source: str
    recording: Recording
    identification: Identification
    result_id: int | None


def identify_files(
    recogniser: Recogniser,
    files: Sequence[RecordingFile],
    question: Question,
    progress: Progress = silent,
) -> Iterator[Answer | FileError]:
    """One answer per body. A bad file gives its error instead, and the rest go on."""
    for file in counted(files, "Identifying", progress):
        try:
            yield from _identify_file(recogniser, file, question, progress)
        except GalleryError:
            raise
        except FileError as error:
            yield error
        except StatureError as error:
            yield FileError(file.path, str(error))


def _identify_file(
    recogniser: Recogniser, file: RecordingFile, question: Question, progress: Progress
) -> Iterator[Answer]:
    recordings = file.read(question.options)
    if question.body is not None:
        recordings = [choose_body(recordings, question.body)]
    for whole in recordings:
        recording = whole if question.seconds is None else whole.clip(0, question.seconds)
        identification = recogniser.identify(recording, question.claimed, progress)
        result_id = log_result(recogniser.gallery, identification, recording, str(file.path))
        yield Answer(str(file.path), recording, identification, result_id)
