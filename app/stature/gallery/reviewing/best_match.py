"""What lab staff need beside a result to judge it."""

from dataclasses import dataclass

import numpy as np

from stature.arrays import Floats
from stature.features.measures import LIMBS, measure_body
from stature.gallery.records.person import Person
from stature.gallery.reviewing.measures import enrolled_measures
from stature.gallery.storage.recordings import list_recordings, load_recording
from stature.gallery.storage.results import LoggedResult
from stature.gallery.storage.store import GalleryStore
from stature.skeleton import Recording
from stature.skeleton.faults import Faults


@dataclass(frozen=True)
class BestMatch:
    """The enrolled recording of the leading candidate that is most like the probe.

    Attributes:
        limb_differences: The probe's 19 limbs less this recording's, in metres.
    """

    person: Person
    source: str
    recording: Recording
    limb_differences: Floats


@dataclass(frozen=True)
class Explanation:
    result: LoggedResult
    probe: Recording | None
    match: BestMatch | None


def explain_result(gallery: GalleryStore, result: LoggedResult) -> Explanation:
    found = result.identification
    probe = None if result.probe_id is None else load_recording(gallery, result.probe_id)
    person = found.person or found.claimed or next((each.person for each in found.candidates), None)
    match = _best_match(gallery, probe, person) if probe and person else None
    return Explanation(result, probe, match)


def _best_match(gallery: GalleryStore, probe: Recording, person: Person) -> BestMatch | None:
    comparable = [
        each.id
        for each in list_recordings(gallery, person.id)
        if each.skeleton.layout == probe.layout
    ]
    own = measure_body(Faults.of(probe).mended)
    differences = {
        stored: (own - measures)[: len(LIMBS)]
        for stored, measures in enrolled_measures(gallery, ids=comparable).items()
    }
    if not differences:
        return None
    nearest = min(differences, key=lambda stored: np.nansum(np.abs(differences[stored])))
    return BestMatch(
        person, nearest.source, load_recording(gallery, nearest.id), differences[nearest]
    )
