from dataclasses import replace

import numpy as np
import pytest

from stature.errors import InsufficientDataError
from stature.features.gait_analysis import Angle, GaitAnalysis
from stature.skeleton import Joint, Side
from stature.skeleton.joints import both_sides, sided
from stature.skeleton.simulation import Walker
from tests import damage
from tests.gait_truth import ROUTES, errors_of, tilted

WALKER = Walker.numbered(1)
WALK = WALKER.walk(seconds=6, route=ROUTES["toward"])
TRUTH = WALKER.motion(route=ROUTES["toward"])


@pytest.mark.parametrize("right_step_phase", [None, 0.44], ids=["even", "limping"])
@pytest.mark.parametrize("tilt", [0, 25])
@pytest.mark.parametrize("route", ROUTES)
def test_step_times_are_within_a_frame_and_lengths_within_3_cm(route, tilt, right_step_phase):
    for number in range(1, 11):
        errors = errors_of(number, route, tilt, right_step_phase)
        assert abs(errors["step_time"]).max() < 1 / 30
        assert abs(errors["step_length"]).max() < 0.03


def test_cadence_speed_and_heel_strikes_are_the_walkers():
    found, rate = GaitAnalysis.of(WALK), TRUTH.gait.strides_per_second
    assert found.cadence == pytest.approx(120 * rate, rel=0.01)
    assert found.speed == pytest.approx(TRUTH.speed, rel=0.02)
    strikes = found.sides[Side.LEFT].heel_strikes
    assert strikes == pytest.approx(np.arange(1, len(strikes) + 1) / rate, abs=2 / 30)


def test_a_tilted_sensor_changes_no_curve():
    level, askew = (GaitAnalysis.of(tilted(WALK, degrees)) for degrees in (0, 20))
    assert level.tilt < 1
    assert askew.tilt == pytest.approx(21, abs=1)
    for angle in Angle:
        curves = (each.sides[Side.LEFT].curves[angle].mean for each in (level, askew))
        np.testing.assert_allclose(*curves, atol=0.5)


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_sensor_that_follows_the_walker_still_gives_the_speed(mirror):
    travel = WALK[Joint.HIP_CENTER][:, None] * [1, 0, 1]
    positions = (WALK.positions - travel + [0, 0, 3]) * [mirror, 1, 1]
    followed = replace(WALK, positions=positions.astype(np.float32))
    with pytest.raises(InsufficientDataError, match="does not walk"):
        GaitAnalysis.of(followed.clip(0, 2.6))
    found = GaitAnalysis.of(followed)
    assert "following sensor" in found.note
    assert found.speed == pytest.approx(TRUTH.speed, rel=0.1)
    assert found.sides[Side.LEFT].curves[Angle.KNEE].mean.argmax() in range(60, 85)


def test_a_stiff_knee_shows_in_the_symmetry_index():
    hip, knee, ankle = sided(Side.RIGHT, "hip", "knee", "ankle")
    positions = WALK.positions.copy()
    positions[:, WALK.skeleton.index[knee]] = (2 * WALK[knee] + WALK[hip] + WALK[ankle]) / 4
    assert abs(GaitAnalysis.of(WALK).symmetry["knee_range"]) < 10
    assert GaitAnalysis.of(replace(WALK, positions=positions)).symmetry["knee_range"] > 40


def test_one_stride_serves_both_legs():
    whole, brief = GaitAnalysis.of(WALK), GaitAnalysis.of(WALK.clip(0.8, 2.6))
    assert brief.steps == 2
    for side in Side:
        knees = [each.sides[side].curves[Angle.KNEE] for each in (whole, brief)]
        assert knees[1].deviation is None
        np.testing.assert_allclose(knees[0].mean, knees[1].mean, atol=7)
        stances = [each.sides[side].values["stance_share"] for each in (whole, brief)]
        assert stances[0] == pytest.approx(stances[1], abs=3)


def test_swapped_sides_are_mended_and_no_step_spans_a_gap():
    whole = GaitAnalysis.of(WALK)
    swapped = GaitAnalysis.of(damage.sides_swapped(WALK, WALK.times > 4))
    assert swapped.sides[Side.LEFT].values == pytest.approx(whole.sides[Side.LEFT].values)
    broken = GaitAnalysis.of(WALK.take((WALK.times < 2.5) | (WALK.times > 3.2)))
    assert broken.steps < whole.steps
    assert broken.cadence == pytest.approx(whole.cadence, rel=0.02)


def test_legs_alone_give_all_but_the_arms():
    found = GaitAnalysis.of(WALK.with_joints(both_sides("hip", "knee", "ankle")))
    assert [key for key, value in found.symmetry.items() if value is None] == ["arm_range"]


def seated():
    standing = WALKER.walk(pace=0, route=ROUTES["toward"])
    positions = standing.positions.copy()
    lower = [standing.skeleton.index[joint] for joint in both_sides("knee", "ankle", "foot")]
    positions[:, lower] += np.float32([0, 0.4, -0.4])
    return replace(standing, positions=positions)


@pytest.mark.parametrize(
    ("recording", "cause"),
    [
        (WALKER.walk(pace=0), "stands"),
        (seated(), "sits"),
        (WALK.clip(0, 1), "lasts only 1.0 s"),
        (WALK.take(slice(1)), "lasts only"),
        (WALK.clip(0, 1.6), "too few steps"),
        (WALK.take(slice(None, None, 6)), "5 frames a second"),
        (WALK.with_joints(both_sides("hip", "shoulder")), "joints are missing"),
    ],
)
def test_what_is_no_walk_gets_a_cause(recording, cause):
    with pytest.raises(InsufficientDataError, match=cause):
        GaitAnalysis.of(recording)
