import numpy as np
import pytest

from stature.features.measures import measure_body
from stature.features.segments import SEGMENT_MEASURES
from tests.simulated import walk


def test_segments_are_the_whole_then_halves_up_to_fifths():
    values = SEGMENT_MEASURES.compute(walk(1))["values"]
    assert values.shape == (15, 25)
    for row, frames in {
        0: slice(None),
        2: slice(75, None),
        3: slice(50),
        14: slice(120, None),
    }.items():
        assert values[row] == pytest.approx(measure_body(walk(1).take(frames)))


def test_two_frames_leave_no_segment_empty():
    assert np.isfinite(SEGMENT_MEASURES.compute(walk(1).take(slice(2)))["values"]).all()
