import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from stature.arrays import cross, median


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=30))
def test_the_median_is_numpys(values):
    assert median(np.array(values)) == np.median(values)


@given(st.integers(0, 1000))
def test_the_cross_product_is_numpys_and_broadcasts(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.normal(size=(4, 2, 3)), rng.normal(size=3)
    np.testing.assert_allclose(cross(first, second), np.cross(first, second))
