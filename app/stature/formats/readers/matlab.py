"""MATLAB files that hold an array of joints by axes by frames, such as UTD-MHAD's."""

import io
import math
from itertools import permutations

from scipy.io import loadmat, whosmat

from stature.arrays import Floats
from stature.errors import StatureError
from stature.formats import limits
from stature.formats.capture import Capture
from stature.formats.conventions import anatomy
from stature.formats.conventions.naming import joint_counts
from stature.formats.options import ReadOptions


def read_matlab(content: bytes, options: ReadOptions) -> Capture:
    if content.startswith(b"MATLAB 7.3"):
        raise StatureError("it is in MATLAB's -v7.3 format; save it again with -v7")
    candidates = [
        Capture(tuple(range(positions.shape[1])), positions)
        for array in _arrays(content)
        for positions in map(array.transpose, permutations(range(3)))
        if positions.shape[1] in joint_counts(options) and positions.shape[2] == 3
    ]
    if not candidates:
        raise StatureError("it holds no array of joints by x, y and z by frames")
    return min(candidates, key=lambda c: anatomy.least_misfit(c.positions, c.names, options))


def _arrays(content: bytes) -> list[Floats]:
    """The file's arrays of real numbers that have three dimensions."""
    try:
        shapes = {
            name: shape
            for name, shape, kind in whosmat(io.BytesIO(content))
            if len(shape) == 3 and kind in ("double", "single")
        }
        limits.check_count(sum(map(math.prod, shapes.values())), limits.MAX_CELLS, "values")
        variables = loadmat(io.BytesIO(content), variable_names=list(shapes))
        return [variables[name].real.astype(float) for name in shapes]
    except StatureError:
        raise
    except Exception as error:  # SciPy reports damage with many kinds of exception.
        raise StatureError("it is a MATLAB file that is damaged or cut short") from error
