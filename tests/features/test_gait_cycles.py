from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from stature.errors import InsufficientDataError
from stature.features.gait_cycles import GaitCycles
from stature.formats import find_files
from stature.skeleton import KINECT_V2, OPENNI, Joint, Side
from stature.skeleton.joints import sided
from stature.skeleton.simulation import Route, Walker
from tests.simulated import walk

WALKER = Walker.numbered(1)
CADENCE = 120 * WALKER.gait.strides_per_second


@pytest.mark.parametrize("frame_rate", [8, 15, 30, 120])
@pytest.mark.parametrize("heading", [0, np.pi / 2, np.pi])
def test_cadence_and_step_length_hold_for_any_view_and_frame_rate(frame_rate, heading):
    cycles = GaitCycles.of(WALKER.walk(route=Route(0, 3, heading), frame_rate=frame_rate))
    assert len(cycles) in (12, 13)
    assert cycles.cadence == pytest.approx(CADENCE, rel=0.05)
    assert cycles.step_length == pytest.approx(GaitCycles.of(walk(1)).step_length, rel=0.06)


def test_half_cycles_run_from_peak_to_peak():
    cycles = GaitCycles.of(walk(1, layout=OPENNI))
    starts, stops = cycles.half_cycles.T
    assert np.array_equal(starts[1:], stops[:-1])
    assert (cycles.ankle_distance[starts] > 2 * cycles.ankle_distance[(starts + stops) // 2]).all()


def test_a_tilted_sensor_sees_the_same_steps():
    tilt = Rotation.from_euler("x", 25, degrees=True).as_matrix().astype(np.float32)
    tilted = replace(walk(1), positions=walk(1).positions @ tilt)
    assert np.array_equal(GaitCycles.of(tilted).half_cycles, GaitCycles.of(walk(1)).half_cycles)


def test_standing_gives_no_steps():
    cycles = GaitCycles.of(WALKER.walk(pace=0))
    assert (len(cycles), cycles.cadence, cycles.step_length) == (0, None, None)


def test_swinging_the_feet_while_seated_gives_no_steps():
    positions, column = walk(1).positions.copy(), walk(1).skeleton.index
    for side in Side:
        hip, knee, ankle = (column[joint] for joint in sided(side, "hip", "knee", "ankle"))
        shank = positions[:, ankle] - positions[:, knee]
        positions[:, knee] = positions[:, hip] + [0, 0, -0.42]
        positions[:, ankle] = positions[:, knee] + shank
    cycles = GaitCycles.of(replace(walk(1), positions=positions))
    assert np.ptp(cycles.ankle_distance) > 0.1
    assert len(cycles) == 0


def test_no_step_spans_a_gap():
    times = walk(1).times
    cycles = GaitCycles.of(walk(1).take((times < 2.2) | (times > 2.6)))
    starts, stops = cycles.times[cycles.half_cycles].T
    assert ((stops < 2.2) | (starts > 2.6)).all()
    assert cycles.cadence == pytest.approx(CADENCE, rel=0.06)


@given(st.sets(st.integers(0, 149)), st.sampled_from([1e-6, 0.5, 1, 1000]))
def test_any_frames_on_any_clock_give_a_curve(frames, stretch):
    recording = walk(1).take(np.array(sorted(frames), int))
    cycles = GaitCycles.of(replace(recording, times=recording.times * stretch))
    assert np.isfinite(cycles.ankle_distance).sum() == len(frames)
    assert len(cycles.step_lengths) == len(cycles.durations) == len(cycles)


def test_missing_legs_are_named():
    with pytest.raises(InsufficientDataError, match="left ankle"):
        GaitCycles.of(walk(1).with_joints(set(KINECT_V2.joints) - {Joint.ANKLE_LEFT}))


def test_real_walkers_step_from_six_sides_and_real_sitters_do_not(real_data):
    def cycles(folder):
        return [GaitCycles.of(file.read()[0]) for file in find_files([real_data / folder])]

    assert all(80 < each.cadence < 125 for each in cycles("gist/human01"))
    assert not any(cycles("cad60"))
