"""Unbroken stretches of a recording, smoothed on an even clock, with the direction of walking."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.features.gait_analysis.floor import unit
from stature.skeleton import Joint, Recording, Side
from stature.skeleton.joints import both_sides

RATE = 120
"""Samples a second, so that events are timed between frames."""

_LONGEST_GAP_SECONDS = 0.26
_SHORTEST_SECONDS = 0.8
_JITTER_SECONDS = 0.03
"""The deviation of the Gaussian that smooths the joints: a low-pass filter at about 4.5 Hz."""
_HEADING_SECONDS = 0.35
_LEAST_TRAVEL = 0.65
"""The share of the legs' speed at which a fixed sensor must see the pelvis travel."""


@dataclass(frozen=True, eq=False)
class Bout:
    """A stretch without gaps. Vectors are in the sensor's space, shape (samples, 3).

    Attributes:
        up: The floor's normal, shape (3,).
        ahead: The level unit vector along which the body walks.
        travels: False if the sensor follows the walker, or they are on a treadmill.
    """

    times: Floats
    joints: dict[Joint, Floats]
    up: Floats
    ahead: Floats
    travels: bool

    @classmethod
    def of(cls, recording: Recording, frames: Integers, up: Floats) -> Self:
        seen = recording.times[frames]
        times = np.arange(seen[0], seen[-1], 1 / RATE)
        joints = {}
        for joint in both_sides("hip", "knee", "ankle", "shoulder", "elbow"):
            if joint in recording.skeleton.index:
                path = [np.interp(times, seen, each) for each in recording[joint][frames].T]
                joints[joint] = smooth(np.column_stack(path), _JITTER_SECONDS)
        return cls(times, joints, up, *_heading(joints, up))

    def forward(self, vectors: Floats) -> Floats:
        return np.asarray(np.vecdot(vectors, self.ahead))

    def reach(self, side: Side) -> Floats:
        """Metres by which that ankle is ahead of the pelvis, shape (samples,)."""
        return self.forward(self.joints[Joint.on(side, "ankle")] - _pelvis(self.joints))


def find_bouts(recording: Recording, up: Floats) -> list[Bout]:
    times = recording.times
    breaks = np.union1d(
        np.flatnonzero(np.diff(times) > _LONGEST_GAP_SECONDS) + 1,
        np.searchsorted(times, recording.cuts),
    )
    return [
        Bout.of(recording, frames, up)
        for frames in np.split(np.arange(len(times)), breaks.astype(int))
        if len(frames) and np.ptp(times[frames]) >= _SHORTEST_SECONDS
    ]


def smooth(values: Floats, seconds: float) -> Floats:
    """Gaussian smoothing of each column, shape (samples, columns)."""
    reach = round(3 * seconds * RATE)
    kernel = np.exp(-((np.arange(-reach, reach + 1) / (seconds * RATE)) ** 2) / 2)

    def convolved(column: Floats) -> Floats:
        return np.convolve(column, kernel)[reach:-reach]

    weights = convolved(np.ones(len(values)))
    return np.column_stack([convolved(column) / weights for column in values.T])


def _pelvis(joints: dict[Joint, Floats]) -> Floats:
    return (joints[Joint.HIP_LEFT] + joints[Joint.HIP_RIGHT]) / 2


def _heading(joints: dict[Joint, Floats], up: Floats) -> tuple[Floats, bool]:
    """Where the pelvis travels; or if it hardly does, the line along which the ankles pass."""

    def level_velocity(path: Floats) -> Floats:
        velocity = np.gradient(path, 1 / RATE, axis=0)
        return np.asarray(velocity - np.outer(velocity @ up, up))

    travel = smooth(level_velocity(_pelvis(joints)), _HEADING_SECONDS)
    passing = level_velocity(joints[Joint.ANKLE_LEFT] - joints[Joint.ANKLE_RIGHT])
    axes = _principal_axes(passing)
    # The ankles pass each other at twice the speed of walking, on average.
    speed = np.abs(np.vecdot(passing, axes)).mean() / 2
    if np.abs(np.vecdot(travel, axes)).mean() > _LEAST_TRAVEL * speed:
        return unit(travel), True
    # The higher ankle is the one that swings forward, even in mirrored coordinates.
    higher = (joints[Joint.ANKLE_LEFT] - joints[Joint.ANKLE_RIGHT]) @ up
    is_forward = np.vecdot(axes, smooth(higher[:, None] * passing, 2 * _HEADING_SECONDS)) > 0
    return np.where(is_forward[:, None], axes, -axes), False


def _principal_axes(vectors: Floats) -> Floats:
    """The line along which the vectors lie around each moment, with an arbitrary sign."""
    products = (vectors[:, :, None] * vectors[:, None, :]).reshape(-1, 9)
    scatter = smooth(products, _HEADING_SECONDS).reshape(-1, 3, 3)
    return np.asarray(np.linalg.eigh(scatter).eigenvectors[:, :, -1])
