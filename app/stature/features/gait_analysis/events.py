"""Heel strikes and toe-offs, and the steps and cycles between them.

A heel strikes when its ankle is farthest ahead of the pelvis, and the toes leave when it is
farthest behind: Zeni's coordinate-based method, with ankles for heels and toes.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stature.arrays import Floats, Integers
from stature.features.gait_analysis.bouts import RATE, Bout
from stature.skeleton import Joint, Side

_LEAST_LEAD = 0.08
"""Metres by which an ankle must pass the other, so that jitter is no step."""
_EDGE_SECONDS = 0.07
"""An extreme so near the end of a bout may only be where the view ended."""
_STEP_SECONDS = (0.2, 1.5)
_ODD_STEP = 1.5
"""A step so many times slower or quicker than its side's usual one is the tracker's mistake."""
_FOOT_FLAT_SECONDS = (0.08, 0.2)
"""When, after a strike, the foot rests where it landed."""
_SHARPEST_TURN = np.radians(50)


class Strike(NamedTuple):
    """One heel's strike and the other foot's toe-off that follows, as samples of a bout."""

    side: Side
    at: int
    other_off: int | None


class GaitStep(NamedTuple):
    """From one heel's strike to the other's. It belongs to the foot that lands last."""

    start: Strike
    end: Strike

    @property
    def seconds(self) -> float:
        return (self.end.at - self.start.at) / RATE

    def length(self, bout: Bout) -> float:
        """Metres between the footprints, along the direction of walking."""
        behind, landing = (bout.joints[Joint.on(each.side, "ankle")] for each in self)
        if bout.travels:
            rest = np.arange(*(round(seconds * RATE) for seconds in _FOOT_FLAT_SECONDS))
            before = behind[self.start.at + rest].mean(axis=0)
            after = landing.take(self.end.at + rest, axis=0, mode="clip").mean(axis=0)
            return float((after - before) @ bout.ahead[self.end.at])
        # Footprints slide in this view, so take the ankles at their farthest apart.
        return float(bout.forward(landing - behind)[self.end.at :][: RATE // 5].max())


class Cycle(NamedTuple):
    """Two steps: from a heel's strike to its next.

    It shows every phase of the other leg too, whose cycle begins at `middle` and wraps around.
    """

    start: Strike
    middle: Strike
    end: Strike

    def samples(self, side: Side, percent: Integers) -> Floats:
        """Where in the bout that side is at each percentage of its cycle."""
        span = self.end.at - self.start.at
        if side is self.start.side:
            return self.start.at + span * percent / 100
        return self.start.at + (self.middle.at - self.start.at + span * percent / 100) % span

    def stance_share(self, side: Side) -> float | None:
        """The percentage of that side's cycle before its toes leave."""
        own, other = (
            (self.start, self.middle) if side is self.start.side else (self.middle, self.start)
        )
        span = self.end.at - self.start.at
        return None if other.other_off is None else 100 * ((other.other_off - own.at) % span) / span


def find_steps(bout: Bout) -> list[GaitStep]:
    """The bout's steps, without pauses, sharp turns and odd ones."""
    steps = [GaitStep(*pair) for pair in pairwise(_strikes(bout))]
    steps = [
        step
        for step in steps
        if step.start.side is not step.end.side
        and _STEP_SECONDS[0] <= step.seconds <= _STEP_SECONDS[1]
        and (bout.ahead[step.start.at : step.end.at] @ bout.ahead[step.end.at]).min()
        > np.cos(_SHARPEST_TURN)
    ]
    usual = {
        side: np.median([step.seconds for step in steps if step.end.side is side])
        for side in {step.end.side for step in steps}
    }
    return [
        step for step in steps if 1 / _ODD_STEP < step.seconds / usual[step.end.side] < _ODD_STEP
    ]


def find_cycles(steps: list[GaitStep]) -> list[Cycle]:
    return [
        Cycle(*first, second.end) for first, second in pairwise(steps) if first.end == second.start
    ]


def _strikes(bout: Bout) -> list[Strike]:
    """One strike for each spell in which a foot leads, however much its ankle jitters."""
    left, right = bout.reach(Side.LEFT), bout.reach(Side.RIGHT)
    # In a limp one foot may only catch up with the other, so leading is judged from the mean.
    lead = left - right - np.mean(left - right)
    clear = np.flatnonzero(np.abs(lead) > _LEAST_LEAD)
    edge = round(_EDGE_SECONDS * RATE)
    inside = range(edge, len(lead) - edge)
    strikes = []
    for spell in np.split(clear, np.flatnonzero(np.diff(lead[clear] > 0)) + 1):
        if not len(spell):
            continue
        first, stop = int(spell[0]), int(spell[-1]) + 1
        side, front, back = (
            (Side.LEFT, left, right) if lead[first] > 0 else (Side.RIGHT, right, left)
        )
        at, off = first + int(front[first:stop].argmax()), first + int(back[first:stop].argmin())
        if at in inside:
            strikes.append(Strike(side, at, off if off in inside else None))
    return strikes
