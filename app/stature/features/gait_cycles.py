"""Steps, found from the distance between the ankles, which no viewing direction changes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers, Mask, median
from stature.skeleton import Joint, Recording, Side
from stature.skeleton.joints import both_sides, sided

LEG_JOINTS = both_sides("hip", "knee", "ankle")

_SMOOTHING_SECONDS = 0.06
"""The deviation of the Gaussian that smooths the distance."""
_STEP_SECONDS = (0.25, 1.25)
_MISSED_PEAK_RATIO = 1.6
"""A stretch this much longer than the usual step is two, with the peak between them lost."""
_LONGEST_GAP_SECONDS = 0.26
_LEAST_SWING = 0.08
"""How far the ankles must close between two peaks, as a share of the leg's length."""
_STEPPING_APART = 0.5
"""How far the ankles part in a step and not in standing, as a share of the leg's length."""
_STEPPING_SWING = 0.35
"""How much that distance changes in a step, likewise."""
_LEAST_UPRIGHTNESS = 0.75
"""How far the hips must be above the ankles, as a share of the leg's length."""


@dataclass(frozen=True, eq=False)
class GaitCycles:
    """A recording's half gait cycles: each is one step, from a peak of the distance to the next.

    Attributes:
        times: Seconds, shape (frames,).
        ankle_distance: Smoothed, in metres, shape (frames,).
        half_cycles: The frames of each one's two peaks, shape (steps, 2).
        step_lengths: Metres between the ankles at the closing peak, shape (steps,).
    """

    times: Floats
    ankle_distance: Floats
    half_cycles: Integers
    step_lengths: Floats

    @classmethod
    def of(cls, recording: Recording) -> Self:
        """Find the half cycles. Standing and sitting give none, and none spans a gap."""
        recording.require(LEG_JOINTS)
        times, raw = recording.times, recording.distance(Joint.ANKLE_LEFT, Joint.ANKLE_RIGHT)
        if len(recording) < 3:
            return cls(times, raw, np.empty((0, 2), int), np.empty(0))
        distance = _smooth(raw, times, recording.frame_rate)
        peaks = _peaks(distance, round(_STEP_SECONDS[0] * recording.frame_rate))
        pairs = np.column_stack([peaks[:-1], peaks[1:]])
        steps = pairs[_are_steps(peaks, distance, recording)]
        # Smoothing finds the peaks but blunts them, so lengths come from the raw distance.
        return cls(times, distance, steps, raw[steps[:, 1] + np.arange(-1, 2)[:, None]].max(axis=0))

    def __len__(self) -> int:
        return len(self.half_cycles)

    @property
    def durations(self) -> Floats:
        """Seconds, shape (steps,)."""
        return np.diff(self.times[self.half_cycles], axis=1)[:, 0]

    @property
    def cadence(self) -> float | None:
        """Steps a minute while walking; None without steps."""
        return 60 / float(self.durations.mean()) if len(self) else None

    @property
    def step_length(self) -> float | None:
        """The median step in metres; None without steps."""
        return median(self.step_lengths) if len(self) else None


def _neighbours(values: Floats, reach: int) -> Floats:
    """Each value with `reach` others on either side, shape (frames, 2 * reach + 1)."""
    return values.take(np.arange(len(values))[:, None] + np.arange(-reach, reach + 1), mode="clip")


def _smooth(values: Floats, times: Floats, frame_rate: float) -> Floats:
    """Gaussian smoothing by time, not by frame, so that uneven clocks and gaps do no harm."""
    reach = min(round(3 * _SMOOTHING_SECONDS * frame_rate), len(values))
    lags = (_neighbours(times, reach) - times[:, None]) / _SMOOTHING_SECONDS
    return np.asarray(
        np.average(_neighbours(values, reach), axis=1, weights=np.exp(-(lags**2) / 2))
    )


def _peaks(values: Floats, reach: int) -> Integers:
    """The frames, first and last aside, that hold the largest value within `reach` frames."""
    reach = int(np.clip(reach, 1, len(values)))
    return np.flatnonzero(_neighbours(values, reach).argmax(axis=1)[1:-1] == reach) + 1


def _are_steps(peaks: Integers, distance: Floats, recording: Recording) -> Mask:
    """Whether the stretch from each peak to the next is a step, shape (peaks - 1,)."""
    leg_length, rise = _legs(recording)
    seconds = np.diff(recording.times[peaks])
    gap = np.maximum.reduceat(np.diff(recording.times), peaks)[:-1]
    lower_peak = np.minimum(distance[peaks[:-1]], distance[peaks[1:]])
    swing = lower_peak - np.minimum.reduceat(distance, peaks)[:-1]
    steps: Mask = (
        (_STEP_SECONDS[0] <= seconds)
        & (seconds <= _STEP_SECONDS[1])
        & (gap <= _LONGEST_GAP_SECONDS)
        & (swing > _LEAST_SWING * leg_length)
        & (np.maximum.reduceat(rise, peaks)[:-1] > _LEAST_UPRIGHTNESS * leg_length)
    )
    if steps.any():
        steps &= seconds < _MISSED_PEAK_RATIO * median(seconds[steps])
    return steps


def _legs(recording: Recording) -> tuple[float, Floats]:
    """A leg's length, and how far the hips are above the ankles in each frame."""
    leg = rise = np.zeros(len(recording))
    for side in Side:
        hip, knee, ankle = sided(side, "hip", "knee", "ankle")
        leg = leg + (recording.distance(hip, knee) + recording.distance(knee, ankle)) / 2
        rise = rise + (recording[hip][:, 1] - recording[ankle][:, 1]) / 2
    return median(leg), rise


def is_upright(recording: Recording) -> bool:
    """Whether the body mostly stands or walks, rather than sits or crouches."""
    leg_length, rise = _legs(recording)
    return bool(median(rise) > _LEAST_UPRIGHTNESS * leg_length)


def is_stepping(recording: Recording) -> bool:
    """Whether the ankles part and close as in a step, which takes about a second to tell."""
    apart = recording.distance(Joint.ANKLE_LEFT, Joint.ANKLE_RIGHT)
    return bool(np.ptp(apart) > _STEPPING_SWING * _legs(recording)[0])


def walking_starts_at(recording: Recording) -> float:
    """Seconds until just before the ankles first part for a step; 0 if they never do.

    Unlike a half cycle, this is known as soon as the step begins.
    """
    apart = recording.distance(Joint.ANKLE_LEFT, Joint.ANKLE_RIGHT)
    leg = recording.distance(Joint.HIP_LEFT, Joint.ANKLE_LEFT).mean()
    first = recording.times[np.argmax(apart > _STEPPING_APART * leg)]
    return max(float(first) - _STEP_SECONDS[0], 0.0)


def from_first_step(recording: Recording) -> Recording:
    """The recording from its first half cycle on; all of it if it has none."""
    starts = GaitCycles.of(recording).half_cycles[:, 0]
    return recording.take(slice(starts[0], None)) if len(starts) else recording
