"""Finding the frames in which a tracker has called the left side right."""

from functools import cache

import numpy as np

from stature.arrays import Floats, Mask, cross
from stature.skeleton.continuity import TRUNK_CORNERS
from stature.skeleton.joints import Joint, Side
from stature.skeleton.layouts import Skeleton
from stature.skeleton.recording import Recording

_AHEAD_OF = (
    (3.0, "foot", ("ankle",)),
    (1.0, "knee", ("hip", "ankle")),
    (-1.0, "elbow", ("shoulder", "wrist")),
    (0.3, "wrist", ("hip",)),
)
"""The weight of each sign of which way is forward: a part, and those that it lies ahead of."""
_FACING_METRES = 0.05
"""The weight of the tracker's own assumption that a body faces the sensor."""
_CLEARLY_BACKWARD_METRES = -0.05
"""How far backward a recording with no sudden swap must point to count as swapped throughout."""


def swapped_frames(recording: Recording, trusted: Mask) -> Mask:
    """Which frames have left and right exchanged, shape (frames,).

    Nobody turns round from one frame to the next, so the recording is cut wherever the trunk
    seems to. A stretch is swapped if its toes, knees and elbows then point backward.

    Args:
        trusted: The frames whose joints may be believed.
    """
    if recording.skeleton.missing(TRUNK_CORNERS) or not len(recording):
        return np.zeros(len(recording), bool)
    vectors = _vector_weights(recording.skeleton) @ recording.positions
    right, up, ahead, place = vectors.transpose(1, 0, 2)
    forward = _unit(cross(up, right))
    toward_sensor = _unit(place * [-1, 0, -1])
    forwardness = np.vecdot(ahead + _FACING_METRES * toward_sensor, forward)

    turns_round = np.vecdot(right[1:], right[:-1]) < 0
    stretch = np.concatenate([[0], np.cumsum(turns_round)])
    means = np.bincount(stretch, forwardness * trusted) / np.bincount(stretch)
    return np.asarray(means[stretch] < (0 if turns_round.any() else _CLEARLY_BACKWARD_METRES))


@cache
def _vector_weights(skeleton: Skeleton) -> Floats:
    """Turns joints into the trunk's right, its up, the sum of the signs and its place."""
    unit = dict(zip(skeleton.joints, np.eye(len(skeleton.joints), dtype=np.float32), strict=True))

    def middle(*parts: str) -> Floats:
        return np.asarray(np.mean([unit[Joint.on(s, part)] for part in parts for s in Side], 0))

    right = sum(unit[joint] * (1 if joint.side is Side.RIGHT else -1) for joint in TRUNK_CORNERS)
    ahead = np.zeros(len(unit), np.float32)
    for weight, part, others in _AHEAD_OF:
        if not skeleton.missing(Joint.on(side, each) for each in (part, *others) for side in Side):
            ahead += weight * (middle(part) - middle(*others))
    return np.stack([right, middle("shoulder") - middle("hip"), ahead, middle("hip")])


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-9)[:, None])
