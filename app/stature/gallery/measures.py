"""The body measures of everything that is enrolled."""

from collections import defaultdict

from stature.arrays import Floats
from stature.features.measures import AVAILABLE_MEASURES
from stature.gallery.recordings import StoredRecording, list_recordings
from stature.gallery.samples import load_samples
from stature.gallery.store import Gallery
from stature.progress import Progress, silent


def enrolled_measures(
    gallery: Gallery, progress: Progress = silent
) -> dict[StoredRecording, Floats]:
    """Each enrolled recording's 25 measures, NaN where it lacks the joints."""
    by_skeleton = defaultdict(list)
    for recording in list_recordings(gallery):
        by_skeleton[recording.skeleton].append(recording)
    measures = {}
    for skeleton, recordings in by_skeleton.items():
        members = [recording.member for recording in recordings]
        samples = load_samples(gallery, members, skeleton, [AVAILABLE_MEASURES], progress)
        for recording, sample in zip(recordings, samples, strict=True):
            measures[recording] = sample[AVAILABLE_MEASURES]["values"]
    return measures
