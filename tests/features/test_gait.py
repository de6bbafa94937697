from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from stature.features.gait import GAIT_NAMES, measure_gait
from stature.features.gait_cycles import GaitCycles
from stature.skeleton import Joint
from stature.skeleton.simulation import Walker
from tests.simulated import walk


def test_each_half_cycle_has_46_named_features():
    assert len(set(GAIT_NAMES)) == 46
    assert measure_gait(walk(1)).shape == (len(GaitCycles.of(walk(1))), 46)
    assert measure_gait(Walker.numbered(1).walk(pace=0)).shape == (0, 46)


def test_features_are_what_their_names_say():
    cycles = GaitCycles.of(walk(1))
    step = walk(1).take(slice(*cycles.half_cycles[2]))
    found = dict(zip(GAIT_NAMES, measure_gait(walk(1))[2], strict=True))
    thigh = step.distance(Joint.HIP_RIGHT, Joint.KNEE_RIGHT)
    angle = np.arccos((step[Joint.HIP_RIGHT] - step[Joint.KNEE_RIGHT])[:, 1] / thigh)
    expected = {
        "right thigh": thigh.mean(),
        "left forearm": step.distance(Joint.ELBOW_LEFT, Joint.WRIST_LEFT).mean(),
        "right thigh to vertical, mean": angle.mean(),
        "right thigh to vertical, deviation": angle.std(),
        "right thigh to vertical, maximum": angle.max(),
        "speed": found["step length"] / step.seconds,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-3)

    shoulders = step.distance(Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT)
    hips = step.distance(Joint.HIP_LEFT, Joint.HIP_RIGHT)
    trapezium = np.mean(shoulders + hips) / 2 * found["torso"]
    assert found["upper body area"] == pytest.approx(trapezium, rel=0.15)


def test_a_sensor_that_turns_to_follow_the_walker_changes_nothing():
    turns = Rotation.from_euler("y", walk(1).times[:, None]).as_matrix()
    positions = (walk(1).positions @ turns + [1, 0, 2]).astype(np.float32)
    followed = measure_gait(replace(walk(1), positions=positions))
    assert followed == pytest.approx(measure_gait(walk(1)), abs=1e-4)
