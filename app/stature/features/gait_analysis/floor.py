"""Which way is up, since sensors are tilted and few files say by how much."""

import numpy as np

from stature.arrays import Floats
from stature.skeleton import Recording
from stature.skeleton.joints import both_sides

_TRUSTED_TRAVEL = 0.15
"""Metres of deviation in the pelvis's path at which it counts as much as the posture."""


def midpoint(recording: Recording, part: str) -> Floats:
    """Halfway between the left and the right joint, shape (frames, 3)."""
    left, right = both_sides(part)
    return np.asarray((recording[left] + recording[right]) / 2, float)


def floor_normal(recording: Recording) -> Floats:
    """The unit vector that points up, shape (3,).

    The pelvis travels in a level plane. A straight walk fixes only one line of that plane, so the
    fit is regularised toward the body's own axis, which is upright on average.
    """
    pelvis = midpoint(recording, "hip")
    has_shoulders = not recording.skeleton.missing(both_sides("shoulder"))
    top = midpoint(recording, "shoulder") if has_shoulders else pelvis
    axis = unit(np.median(top - midpoint(recording, "ankle"), axis=0))
    scatter = np.cov(pelvis.T) + _TRUSTED_TRAVEL**2 * (np.eye(3) - np.outer(axis, axis))
    normal = np.linalg.eigh(scatter).eigenvectors[:, 0]
    return np.asarray(normal if normal @ axis > 0 else -normal)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
