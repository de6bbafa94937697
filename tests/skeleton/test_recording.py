import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stature.errors import InsufficientDataError
from stature.skeleton import KINECT_V1, Joint, clean_recording
from stature.skeleton.quality import check_enrollable, check_identifiable, estimate_height
from stature.skeleton.simulation import Walker

WALK = Walker.numbered(1).walk(seconds=2, layout=KINECT_V1)


@given(
    st.dictionaries(
        st.integers(0, 59), st.sampled_from([0.0, np.nan, np.inf, -1e300]), max_size=30
    ),
    st.integers(0, 19),
)
def test_faulty_frames_are_dropped_and_counted(faults, joint):
    positions = WALK.positions.astype(float)
    for frame, value in faults.items():
        positions[frame, joint] = value
    recording = clean_recording(KINECT_V1, positions)
    assert np.array_equal(recording.positions, np.delete(WALK.positions, list(faults), axis=0))
    assert sum(recording.dropped.values()) == len(faults)
    assert recording.times[0] == 0


def test_a_joint_that_is_never_located_is_absent():
    positions = WALK.positions.copy()
    positions[:, KINECT_V1.joints.index(Joint.HAND_LEFT)] = 0
    recording = clean_recording(KINECT_V1, positions)
    assert recording.skeleton.missing(KINECT_V1.joints) == [Joint.HAND_LEFT]
    assert len(recording) == len(WALK)


def test_only_zeros_is_refused():
    with pytest.raises(InsufficientDataError, match="no body"):
        clean_recording(KINECT_V1, np.zeros((30, 20, 3)))


def test_times_always_rise():
    recording = clean_recording(KINECT_V1, WALK.positions[:5], times=[7, 8, 8, 7.5, 9])
    assert recording.times.tolist() == [0, 1, 2]
    assert recording.dropped == {"repeated time": 2}


def test_the_hash_follows_the_coordinates_alone():
    order = KINECT_V1.joints[::-1]
    reordered = clean_recording(KINECT_V1, WALK.positions[:, ::-1], joints=order, body_id="7")
    assert reordered.content_hash == WALK.content_hash
    assert WALK.clip(0, 1).content_hash != WALK.content_hash


def test_a_clip_restarts_the_clock():
    clip = WALK.clip(0.5, 1.5)
    assert (len(clip), clip.times[0]) == (30, 0)
    assert clip.seconds == pytest.approx(1)
    assert np.array_equal(clip.confidence, WALK.confidence[15:45])


@pytest.mark.parametrize("height", [1.1, 1.9])
def test_height_is_estimated_from_bones(height):
    assert estimate_height(Walker.numbered(2, height=height).walk()) == pytest.approx(height, 0.08)


def test_an_upper_body_names_what_is_missing():
    upper = WALK.with_joints(KINECT_V1.joints[:12])
    with pytest.raises(InsufficientDataError, match="left hip, left knee"):
        check_identifiable(upper)


def test_a_body_in_the_wrong_unit_is_refused():
    with pytest.raises(InsufficientDataError, match="tall"):
        check_identifiable(clean_recording(KINECT_V1, WALK.positions * 100))


def test_enrolment_needs_a_second():
    check_enrollable(WALK.clip(0, 1))
    with pytest.raises(InsufficientDataError, match=r"only 0\.50 s"):
        check_enrollable(WALK.clip(0, 0.5))
