"""Whether a body in one frame can be the body in an earlier one. Files and live tracks share it."""

from functools import cache

import numpy as np

from stature.arrays import Floats, Mask
from stature.skeleton.joints import both_sides
from stature.skeleton.layouts import Skeleton

TRUNK_CORNERS = both_sides("shoulder", "hip")

SLIP_SECONDS = 0.5
"""A body that leaps away and is back within this time was only mistracked."""

_FASTEST_METRES_PER_SECOND = 3.0
_SEAMLESS_METRES = 0.15
"""The gap, beyond travel, that must be one body: two people's trunks are never so close."""
_REACH_METRES = 0.35
"""The gap, beyond travel, that can be one body: a tracker can misplace a person this far."""
_ID_METRES = 0.15
"""The penalty for linking two sightings that the tracker did not follow under one id."""
_DROPOUT_SECONDS = 0.12
_DROPOUT_FRAMES = 2.5
"""A slow source must also miss frames, or every one of its frames would follow a dropout."""


def place_of(positions: Floats, skeleton: Skeleton) -> Floats:
    """Where on the floor the trunk is, as x and z; from shape (..., joints, 3) to (..., 2).

    A swap of sides leaves it alone, and so does a tracker that misjudges the body's height.
    """
    return np.asarray(_trunk_weights(skeleton) @ positions)[..., ::2]


def pose_change(before: Floats, after: Floats, skeleton: Skeleton) -> Floats:
    """The joints' mean movement about the trunk, in metres; from shape (..., joints, 3) to (...).

    A swap of sides is no change.
    """
    trunk = _trunk_weights(skeleton)[None]
    before, after = before - trunk @ before, after - trunk @ after
    moves = np.stack([after, after[..., skeleton.mirror, :]]) - before
    return np.asarray(np.sqrt(np.vecdot(moves, moves)).mean(axis=-1).min(axis=0))


def is_dropout(elapsed: Floats | float, interval: float) -> Mask:
    """Whether a body went unseen, given the seconds between two sightings and between frames."""
    return np.asarray(elapsed > max(_DROPOUT_SECONDS, _DROPOUT_FRAMES * interval))


def is_seamless(metres: Floats | float, elapsed: Floats | float, interval: float) -> Mask:
    """Whether two sightings so far apart can only be of one body, whatever their ids."""
    is_near = metres <= _SEAMLESS_METRES + _FASTEST_METRES_PER_SECOND * elapsed
    return np.asarray(is_near & ~is_dropout(elapsed, interval))


def is_within_reach(metres: Floats | float, elapsed: Floats | float) -> Mask:
    """Whether one body could have gone so far. Anything farther is a leap."""
    return np.asarray(metres <= _REACH_METRES + _FASTEST_METRES_PER_SECOND * elapsed)


def seam_width(metres: float, elapsed: float, interval: float, *, same_id: bool) -> float:
    """The cost of linking two sightings, in metres; infinite if they cannot be one body."""
    if same_id and not is_dropout(elapsed, interval):
        return metres if is_within_reach(metres, elapsed) else np.inf
    return metres + _ID_METRES if is_seamless(metres, elapsed, interval) else np.inf


def pair_nearest(distances: Floats) -> list[tuple[int, int]]:
    """Greedy one-to-one matching of rows to columns, closest first. Infinity rules a pair out."""
    pairs: dict[int, int] = {}
    for flat in np.argsort(distances, axis=None).tolist():
        row, column = divmod(flat, distances.shape[1])
        if (
            np.isfinite(distances[row, column])
            and row not in pairs
            and column not in pairs.values()
        ):
            pairs[row] = column
    return list(pairs.items())


@cache
def _trunk_weights(skeleton: Skeleton) -> Floats:
    """Weights that average the trunk's corners, or all joints if the skeleton has no corner."""
    corners = np.array([joint in TRUNK_CORNERS for joint in skeleton.joints])
    weights = corners if corners.any() else np.ones(len(corners))
    return np.asarray(weights / weights.sum(), np.float32)
