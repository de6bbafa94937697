"""From a recording or a file to a sample that is ready to enrol.

It needs no gallery, so worker processes can do it without importing one.
"""

from collections.abc import Sequence

from stature.features.sample import Extractor, Sample
from stature.formats import ReadOptions, RecordingFile
from stature.formats.bodies import choose_body
from stature.skeleton import Recording
from stature.skeleton.quality import check_enrollable


def measure_recording(extractors: Sequence[Extractor], recording: Recording) -> Sample:
    """Raises `InsufficientDataError` if the recording cannot stand for a person."""
    check_enrollable(recording)
    sample = Sample.of(recording)
    sample.features.update(sample.reduced_to(extractors).features)
    return sample


def measure_file(
    extractors: Sequence[Extractor], request: tuple[RecordingFile, ReadOptions, str | None]
) -> tuple[Sample, list[str]]:
    """The sample of the body asked for, and the ids of all the file's bodies."""
    file, options, body = request
    bodies = file.read(options)
    return measure_recording(extractors, choose_body(bodies, body)), [
        each.body_id for each in bodies
    ]
