"""Replacing a tracker's guesses by what it really saw of the same body in a similar pose."""

from dataclasses import replace

import numpy as np

from stature.arrays import Floats, Mask, cross
from stature.skeleton.continuity import TRUNK_CORNERS
from stature.skeleton.joints import Tracking
from stature.skeleton.layouts import Skeleton
from stature.skeleton.recording import Recording

_MOST_DONORS = 400


def fill_guesses(recording: Recording, guessed: Mask) -> Recording:
    """Nearest-neighbour imputation, so that the seen joints of the `guessed` frames still count.

    Each such frame borrows its other bones from the sound frame that its seen joints match best.
    """
    assert recording.confidence is not None
    index = recording.skeleton.index
    origins, axes = trunk_frames(recording.positions, recording.skeleton)
    poses = (recording.positions - origins) @ axes.transpose(0, 2, 1)
    donors, own = poses[~guessed], poses[guessed]
    donors = donors[:: 1 + len(donors) // _MOST_DONORS]
    seen = recording.confidence[guessed] == Tracking.TRACKED

    masked = (own * seen[..., None]).reshape(len(own), -1)
    distances = seen @ np.vecdot(donors, donors).T - 2 * masked @ donors.reshape(len(donors), -1).T
    nearest = donors[distances.argmin(axis=1)]
    for start, end in ((index[a], index[b]) for a, b in recording.skeleton.bones):
        borrowed = own[:, start] + nearest[:, end] - nearest[:, start]
        own[:, end] = np.where(seen[:, end, None], own[:, end], borrowed)

    positions = recording.positions.copy()
    positions[guessed] = own @ axes[guessed] + origins[guessed]
    return replace(recording, positions=positions)


def trunk_frames(positions: Floats, skeleton: Skeleton) -> tuple[Floats, Floats]:
    """The middle of the hips, and the trunk's right, up and forward; (frames, 1 or 3, 3)."""
    left_shoulder, left_hip, right_shoulder, right_hip = (
        positions[:, skeleton.index[joint]] for joint in TRUNK_CORNERS
    )
    up = left_shoulder + right_shoulder - left_hip - right_hip
    forward = cross(right_shoulder + right_hip - left_shoulder - left_hip, up)
    axes = np.stack([cross(up, forward), up, forward], axis=1)
    axes /= np.maximum(np.linalg.norm(axes, axis=2, keepdims=True), 1e-9)
    return (left_hip + right_hip)[:, None] / 2, axes
