"""The body measures of everything that is enrolled."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from stature.arrays import Floats
from stature.errors import StatureError
from stature.features.measures import AVAILABLE_MEASURES
from stature.gallery.storage.features import load_samples
from stature.gallery.storage.recordings import StoredRecording, list_members, list_recordings
from stature.gallery.storage.store import GalleryStore
from stature.progress import Progress, silent

_CONTEXT_RECORDINGS = 500


def enrolled_measures(
    gallery: GalleryStore, progress: Progress = silent, ids: Collection[int] | None = None
) -> dict[StoredRecording, Floats]:
    """Each enrolled recording's 25 measures, NaN where it lacks the joints."""
    by_skeleton = defaultdict(list)
    for recording in list_recordings(gallery, ids=ids):
        by_skeleton[recording.skeleton].append(recording)
    measures = {}
    for skeleton, recordings in by_skeleton.items():
        members = [recording.member for recording in recordings]
        samples = load_samples(gallery, members, skeleton, [AVAILABLE_MEASURES], progress)
        for recording, sample in zip(recordings, samples, strict=True):
            measures[recording] = sample[AVAILABLE_MEASURES]["values"]
    return measures


def measures_in_context(
    gallery: GalleryStore, shown: StoredRecording, progress: Progress = silent
) -> tuple[Floats, Floats, Floats]:
    """A recording's measures (25,), its person's others (n, 25) and its layout's (m, 25)."""
    with gallery.reading() as session:
        members = list_members(session, shown.skeleton.layout)
    # A few hundred recordings show the gallery's range as well as thousands, and load at once.
    every = max(len(members) // _CONTEXT_RECORDINGS, 1)
    own = [member for member in members if member.person_id == shown.person_id]
    wanted = {member.recording_id for member in (*members[::every], *own)}
    measures = enrolled_measures(gallery, progress, wanted)
    rows, ids = np.array(list(measures.values())), np.array([each.id for each in measures])
    theirs = np.isin(
        ids, [member.recording_id for member in own if member.recording_id != shown.id]
    )
    if shown.id not in ids:
        raise StatureError("that recording is no longer in the gallery")
    return rows[ids == shown.id][0], rows[theirs], rows
