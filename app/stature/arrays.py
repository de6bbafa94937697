"""Names for the NumPy arrays that pass between packages, and quick sums on small ones."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
"""A grey picture, shape (rows, columns)."""
Arrays = dict[str, NDArray[Any]]
"""Named arrays: the form in which features and models are stored."""


def median(values: Floats) -> float:
    """Of a few numbers, none of them NaN. `np.median` takes ten times as long to set out."""
    ordered, middle = np.sort(values), len(values) // 2
    return float((ordered[middle] + ordered[~middle]) / 2)


def cross(first: Floats, second: Floats) -> Floats:
    """The cross product along the last axis, in a third of the time that `np.cross` takes."""
    (a, b, c), (x, y, z) = ((each[..., 0], each[..., 1], each[..., 2]) for each in (first, second))
    return np.stack([b * z - c * y, c * x - a * z, a * y - b * x], axis=-1)
