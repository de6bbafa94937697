import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stature.skeleton import KINECT_V1, LAYOUTS, Joint, Tracking
from stature.skeleton.simulation import FLOOR_HEIGHT, Route, Walker
from stature.skeleton.simulation.kinematics import Motion

TIMES = np.arange(180) / 30
walkers = st.builds(Walker.numbered, st.integers(1, 5000), height=st.floats(1.0, 2.0))


def pose_of(walker):
    route = Route.loop(np.random.default_rng(walker.number))
    return Motion(walker.body, walker.gait, route).pose(TIMES)


@given(walkers)
def test_one_foot_is_always_planted_and_none_sinks(walker):
    pose = pose_of(walker)
    toes = np.stack([pose[Joint.FOOT_LEFT], pose[Joint.FOOT_RIGHT]])
    ankles = np.stack([pose[Joint.ANKLE_LEFT], pose[Joint.ANKLE_RIGHT]])
    travel = np.linalg.norm(np.diff(np.concatenate([toes, ankles]), axis=1), axis=2)
    assert travel.min(axis=0).max() < 0.01
    assert toes[..., 1].min() > 0
    assert toes[..., 1].min(axis=0).max() < 0.05


@given(walkers)
def test_bones_keep_their_length(walker):
    pose = pose_of(walker)
    for first, second in KINECT_V1.skeleton().bones:
        assert np.ptp(np.linalg.norm(pose[first] - pose[second], axis=1)) < 1e-6


def test_someone_walking_toward_the_sensor_has_their_left_at_smaller_x():
    walk = Walker.numbered(1).walk(seconds=2, route=Route(0, 4.5, np.pi))
    assert (walk[Joint.SHOULDER_LEFT][:, 0] < walk[Joint.SHOULDER_RIGHT][:, 0]).all()
    assert walk[Joint.HEAD][-1, 2] < 3
    assert walk.positions[..., 1].min() == pytest.approx(FLOOR_HEIGHT, abs=0.03)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_walks_repeat_from_their_numbers(layout):
    first, again, other = (Walker.numbered(3).walk(take, layout=layout) for take in (1, 1, 2))
    assert first.content_hash == again.content_hash != other.content_hash
    assert first.skeleton.joints == layout.joints


def test_a_hidden_arm_is_inferred():
    walk = Walker.numbered(1).walk()
    assert 0 < np.mean(walk.confidence == Tracking.INFERRED) < 0.2


def test_a_pace_of_zero_stands_still():
    walk = Walker.numbered(1).walk(pace=0)
    assert walk[Joint.ANKLE_LEFT].std(axis=0).max() < 0.01
