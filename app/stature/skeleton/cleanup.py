"""The one gate between raw coordinates and a `Recording`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from stature.arrays import Floats, Mask
from stature.errors import InsufficientDataError
from stature.skeleton.joints import Joint
from stature.skeleton.layouts import Layout
from stature.skeleton.recording import USUAL_FRAME_RATE, Recording

FARTHEST_METRES = 1000.0
"""Beyond this a coordinate is uninitialised memory, not a position."""


def clean_recording(
    layout: Layout,
    positions: Floats,
    *,
    joints: Sequence[Joint] | None = None,
    times: ArrayLike | None = None,
    confidence: ArrayLike | None = None,
    body_id: str = "1",
) -> Recording:
    """Build a recording from the usable frames, and count the others by reason.

    Args:
        positions: Metres in camera space, shape (frames, joints, 3).
        joints: The joint of each column; the layout's own order by default.
        times: Seconds, shape (frames,); 30 frames a second by default.
        confidence: `Tracking` values, shape (frames, joints).

    Raises:
        InsufficientDataError: If no frame is usable.
    """
    joints = list(layout.joints if joints is None else joints)
    clock = np.arange(len(positions)) / USUAL_FRAME_RATE if times is None else times
    seconds = np.asarray(clock, np.float64)

    # Joints first: NumPy reduces along a long axis far more quickly than along a short one.
    reach = np.abs(positions.T, order="C").max(axis=0)
    numeric = reach < FARTHEST_METRES
    located = numeric & (reach > 0)
    # A joint that is never located is one that the recorder does not track, not a fault.
    skeleton = layout.skeleton(np.array(joints, object)[located.any(axis=1)])
    if not skeleton.joints:
        raise InsufficientDataError("it holds no body: every position is zero or missing")
    columns = [joints.index(joint) for joint in skeleton.joints]

    keep = np.ones(len(positions), bool)
    dropped: dict[str, int] = {}

    def drop(reason: str, faulty: Mask) -> None:
        if count := int(np.count_nonzero(keep & faulty)):
            dropped[reason] = count
            keep[faulty] = False

    drop("missing values", ~numeric[columns].all(axis=0) | ~np.isfinite(seconds))
    drop("zeros", ~located[columns].all(axis=0))
    drop("repeated time", _not_later(np.where(keep, seconds, -np.inf)))
    if not keep.any():
        raise InsufficientDataError("no frame is complete: each has zeros or missing values")

    states = None if confidence is None else np.asarray(confidence)[keep][:, columns]
    kept = (positions if keep.all() else positions[keep]).take(columns, axis=1)
    return Recording(
        skeleton,
        seconds[keep] - seconds[keep][0],
        np.asarray(kept, np.float32),
        None if states is None else states.astype(np.uint8),
        body_id,
        dropped,
        start=float(seconds[keep][0]),
    )


def _not_later(seconds: Floats) -> Mask:
    """Which frames are stamped no later than one before them."""
    return np.concatenate([[False], seconds[1:] <= np.maximum.accumulate(seconds)[:-1]])
