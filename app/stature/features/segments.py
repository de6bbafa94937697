"""The body measures of parts of a walk: the rival augmentation in Kwon and Lee (2020, Table 6)."""

import numpy as np

from stature.arrays import Arrays
from stature.features.measures import BODY_MEASURES, measure_frames
from stature.features.sample import Extractor
from stature.skeleton import Recording

_MOST_PARTS = 5


def _extract(recording: Recording) -> Arrays:
    """The whole walk, then its halves, thirds, quarters and fifths, shape (15, 25)."""
    frames = measure_frames(recording)
    # A recording shorter than five frames repeats them, so that no part is empty.
    frames = frames if len(frames) >= _MOST_PARTS else np.repeat(frames, _MOST_PARTS, axis=0)
    parts = (part for count in range(_MOST_PARTS) for part in np.array_split(frames, count + 1))
    return {"values": np.stack([part.mean(axis=0) for part in parts])}


SEGMENT_MEASURES = Extractor("segments", 2, _extract, BODY_MEASURES.joints, BODY_MEASURES.expects)
