from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from stature.features.signature import BLOCKS, SIGNATURE, averaging
from stature.features.signature_poses import pose_code
from stature.skeleton import KINECT_V1, LAYOUTS, Joint
from stature.skeleton.simulation import Walker
from tests.simulated import walk
from tests.variations import mirrored, moved, scaled


def mean(recording):
    """With every joint taken as seen."""
    return SIGNATURE.compute(replace(recording, confidence=None))["mean"]


@given(st.integers(0, 1000))
def test_the_sensor_may_stand_anywhere_at_any_angle(seed):
    rng = np.random.default_rng(seed)
    elsewhere = moved(walk(1), Rotation.random(None, rng).as_matrix(), rng.uniform(-5, 5, 3))
    assert np.allclose(mean(elsewhere), mean(walk(1)), atol=1e-4)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_left_and_right_may_trade_places(layout):
    recording = walk(1, layout=layout)
    assert np.allclose(mean(mirrored(recording)), mean(recording), atol=1e-4)


@pytest.mark.parametrize("joint", KINECT_V1.joints)
@pytest.mark.parametrize("metres", [0.3, 3])
def test_one_wild_joint_in_one_frame_does_not_matter(joint, metres):
    clean = walk(1).clip(0, 2)
    wild = scaled(clean, 1)
    wild[joint][30] += metres
    assert np.allclose(mean(wild), mean(clean.take(np.arange(60) != 30)), atol=2e-3)


@pytest.mark.parametrize("frames", [1, 7, 16, 30])
def test_one_window_holds_the_mean_and_the_deviation_of_a_distance(frames, monkeypatch):
    monkeypatch.setattr("stature.features.signature._trust", lambda strain: np.ones(frames, "f4"))
    recording = walk(1).take(slice(frames))
    pair = (Joint.ANKLE_LEFT, Joint.ANKLE_RIGHT)
    levels, spreads = mean(recording).reshape(2, -1)
    at = pose_code(recording.skeleton).measures.index(frozenset(pair))
    assert levels[at] == pytest.approx(recording.distance(*pair).mean(), abs=1e-5)
    assert spreads[at] == pytest.approx(recording.distance(*pair).std(), abs=1e-5)


@given(st.integers(1, 400), st.floats(0, 500))
def test_stretches_average_their_items_and_leave_none_out(length, width):
    weights = averaging(BLOCKS, length, width)
    assert np.allclose(weights.sum(axis=1), 1, atol=1e-5)
    assert weights.min() >= 0
    assert weights.any(axis=0).all()


def test_the_blocks_add_up_to_the_mean():
    signature = SIGNATURE.compute(walk(1, layout=KINECT_V1))
    assert np.allclose(signature["weights"] @ signature["blocks"], 0, atol=1e-4)


def test_a_stretch_of_lost_tracking_counts_for_little():
    clean = walk(1, seconds=8)
    broken = scaled(clean, 1)
    broken.positions[:60] *= 1.1
    size = np.linalg.norm(mean(clean))
    assert np.linalg.norm(mean(broken)) == pytest.approx(size, rel=0.01)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_long_recording_is_stored_in_a_few_dozen_kilobytes(layout):
    signature = SIGNATURE.compute(Walker.numbered(1).walk(seconds=60, layout=layout))
    assert (
        sum(array.nbytes for array in signature.values())
        <= (56 if layout == KINECT_V1 else 24) * 1024
    )
    assert signature["seconds"] == pytest.approx(60, rel=0.02)


def test_a_joint_without_its_twin_is_left_out():
    joints = set(KINECT_V1.joints)
    one_hand = KINECT_V1.skeleton(joints - {Joint.HAND_LEFT})
    no_hands = KINECT_V1.skeleton(joints - {Joint.HAND_LEFT, Joint.HAND_RIGHT})
    assert pose_code(one_hand).measures == pose_code(no_hands).measures


def test_a_body_collapsed_to_a_point_gives_finite_numbers():
    assert np.isfinite(mean(scaled(walk(1), 0))).all()
