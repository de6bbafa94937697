from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stature.features import Sample
from stature.features.measures import BODY_MEASURES
from stature.features.signature import SIGNATURE
from stature.skeleton import LAYOUTS, Joint, Side
from stature.skeleton.faults import Faults, Mishap
from stature.skeleton.guesses import seen_skeleton
from stature.skeleton.quality import enrolment_obstacle
from stature.skeleton.simulation import Walker
from tests import damage
from tests.simulated import walk

RNG = np.random.default_rng(0)


def seen(recording):
    return replace(recording, confidence=None)


@given(st.sampled_from(list(LAYOUTS.values())), st.lists(st.integers(1, 14), unique=True))
def test_swapped_sides_are_put_back_wherever_they_change(layout, changes):
    clean = seen(walk(1, layout=layout))
    swapped = np.searchsorted(np.sort(changes) * 10, np.arange(len(clean)), "right") % 2 == 1
    faults = Faults.of(damage.sides_swapped(clean, swapped))
    assert np.array_equal(faults.swapped, swapped)
    assert np.array_equal(faults.mended.positions, clean.positions)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_clean_walk_is_left_alone(layout):
    clean = seen(walk(2, layout=layout))
    assert Faults.of(clean).mended is clean
    assert Faults.of(clean).spans() == []


def test_the_far_arm_of_a_passer_by_costs_few_frames():
    assert (walk(1).confidence < 2).any(axis=1).mean() > 0.3
    assert Faults.of(walk(1)).guessed.mean() < 0.1


@pytest.mark.parametrize("joints", [damage.ARMS, damage.LEGS])
def test_guessed_frames_count_as_if_they_were_deleted(joints):
    clean, frames = seen(walk(1)), np.arange(150) % 45 < 15
    damaged = Sample.of(damage.guessed(clean, frames, joints, RNG))
    deleted = Sample.of(clean.take(~frames))
    assert np.array_equal(damaged[BODY_MEASURES]["values"], deleted[BODY_MEASURES]["values"])


@pytest.mark.parametrize("joints", [damage.ARMS, damage.LEGS])
def test_what_is_guessed_has_no_bearing_on_the_signature(joints):
    first, second = (damage.guessed(seen(walk(1)), slice(60), joints, RNG) for _ in range(2))
    assert SIGNATURE.compute(first)["mean"] == pytest.approx(
        SIGNATURE.compute(second)["mean"], abs=1e-5
    )


def test_wild_guesses_at_one_limb_are_left_out():
    left_arm = [joint for joint in damage.ARMS if joint.side is Side.LEFT]
    faults = Faults.of(damage.guessed(seen(walk(1)), slice(50), left_arm, RNG))
    assert faults.guessed[:50].mean() > 0.8
    assert not faults.guessed[50:].any()


def test_too_little_seen_is_refused_by_cause():
    hidden = damage.guessed(walk(1), slice(None), damage.LEGS, RNG)
    assert enrolment_obstacle(hidden) == "the tracker guessed the legs nearly all the time"
    brief = damage.guessed(seen(walk(1, seconds=1.5)), slice(20), damage.LEGS, RNG)
    assert "the whole body for only 0.83 s" in enrolment_obstacle(brief)


def test_arms_that_are_never_seen_are_done_without():
    hidden = damage.guessed(walk(1), slice(None), damage.ARMS, RNG)
    assert enrolment_obstacle(hidden) is None
    assert seen_skeleton(hidden).missing([Joint.WRIST_LEFT, Joint.KNEE_LEFT]) == [Joint.WRIST_LEFT]


@pytest.mark.parametrize("jitter", [0, 0.002, 0.03])
def test_a_frozen_body_is_refused_however_it_jitters(jitter):
    assert "never moves" in enrolment_obstacle(damage.frozen(walk(1), RNG, jitter))


def test_a_slow_sensors_walker_is_not_taken_for_noise():
    assert enrolment_obstacle(Walker.numbered(1).walk(seconds=10, frame_rate=2)) is None


def test_slips_and_repeated_frames_are_left_out_and_shown_with_the_gaps():
    clean = seen(walk(1)).take(np.r_[:100, 110:150])
    positions = clean.positions.copy()
    positions[20:23, :, 0] += 2
    positions[61:70] = positions[60]
    faults = Faults.of(replace(clean, positions=positions, cuts=(1.0,)))
    assert np.flatnonzero(faults.stray).tolist() == [20, 21, 22, *range(61, 70)]
    assert [
        (span.mishap, round(30 * span.start), round(30 * span.end)) for span in faults.spans()
    ] == [
        (Mishap.DROPPED, 20, 23),
        (Mishap.DROPPED, 61, 70),
        (Mishap.DROPPED, 100, 110),
        (Mishap.SPLIT, 30, 30),
    ]
