from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from stature.features.measures import LEFT_LIMBS, MEASURE_NAMES, RIGHT_LIMBS, measure_body
from stature.features.symmetry import Symmetry, exchange_sides
from stature.formats import read_recordings
from stature.skeleton import OPENNI
from stature.skeleton.simulation import Walker
from tests.simulated import walk


def named(recording):
    return dict(zip(MEASURE_NAMES, measure_body(recording), strict=True))


def test_measures_recover_the_simulated_limbs():
    body, measures = Walker.numbered(1).body, named(walk(1))
    assert measures["left thigh"] == pytest.approx(body.left.thigh, rel=0.02)
    assert measures["right upper arm"] == pytest.approx(body.right.upper_arm, rel=0.02)
    assert measures["height"] == pytest.approx(measures["upper body"] + measures["lower body"])


@given(st.lists(st.floats(-3, 3), min_size=6, max_size=6))
def test_measures_ignore_where_the_sensor_stands(pose):
    turned = walk(1).positions @ Rotation.from_rotvec(pose[:3]).as_matrix() + pose[3:]
    moved = replace(walk(1), positions=turned.astype(np.float32))
    assert measure_body(moved) == pytest.approx(measure_body(walk(1)), abs=1e-5)


def test_measures_of_missing_joints_are_nan():
    measures = named(walk(1, layout=OPENNI))
    assert np.isnan([measures["left foot"], measures["height"]]).all()
    assert np.isfinite([measures["left shank"], measures["chest width"]]).all()


def test_measures_of_a_public_walk(real_data):
    [recording] = read_recordings(real_data / "kgbd/Person001/1.txt")
    expected = [0.18697, 0.08968, 1.54959, 0.69084, 0.85875, 0.80662, 0.22848, 0.07015]
    assert len(recording) == 579
    assert measure_body(recording)[[0, *range(18, 25)]] == pytest.approx(expected, abs=5e-6)


def test_exchanges_are_every_swap_of_paired_limbs():
    original = np.arange(25.0)
    exchanged = exchange_sides(original)
    assert len(np.unique(exchanged, axis=0)) == 256
    assert np.array_equal(exchanged[0], original)
    assert (np.abs(exchanged[:, LEFT_LIMBS] - exchanged[:, RIGHT_LIMBS]) == 11).all()
    assert (exchanged[:, [8, 9, 10, *range(19, 25)]] == original[[8, 9, 10, *range(19, 25)]]).all()


def test_the_symmetry_index_is_positive_for_a_longer_left_limb():
    walker = Walker.numbered(1)
    right = walker.body.right
    body = replace(walker.body, left=replace(right, forearm=1.1 * right.forearm))
    symmetry = Symmetry.of(replace(walker, body=body).walk())
    assert symmetry.index[2] == pytest.approx(9.5, abs=2)
    assert symmetry.index.argmax() == 2
    assert symmetry.exchange_distances[0] == 0
