"""Names for the NumPy arrays that pass between packages."""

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
