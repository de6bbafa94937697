"""The gait of enrolled recordings."""

from typing import NamedTuple

from stature.errors import InsufficientDataError
from stature.features.gait_analysis import GaitAnalysis
from stature.gallery.storage.recordings import StoredRecording, list_recordings, load_recording
from stature.gallery.storage.store import GalleryStore
from stature.progress import Progress, counted, silent
from stature.tags import TagFilter


class EnrolledGait(NamedTuple):
    """A recording with its analysis, or with the `cause` of its having none."""

    recording: StoredRecording
    analysis: GaitAnalysis | None
    cause: str = ""


def enrolled_gaits(
    gallery: GalleryStore,
    progress: Progress = silent,
    person_id: int | None = None,
    where: TagFilter | None = None,
) -> list[EnrolledGait]:
    """The recordings of one person, those with these tags, or all; oldest first."""
    recordings = list_recordings(gallery, person_id, where=where)
    return [_analysed(gallery, each) for each in counted(recordings, "Measuring gait", progress)]


def _analysed(gallery: GalleryStore, stored: StoredRecording) -> EnrolledGait:
    try:
        return EnrolledGait(stored, GaitAnalysis.of(load_recording(gallery, stored.id)))
    except InsufficientDataError as error:
        return EnrolledGait(stored, None, str(error))
