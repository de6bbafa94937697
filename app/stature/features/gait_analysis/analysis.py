"""One recording's gait: each side's steps and curves, and how the sides differ."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from stature.arrays import Floats
from stature.errors import InsufficientDataError
from stature.features.gait_analysis.angles import Angle, Curve, joint_angles, over_cycle
from stature.features.gait_analysis.bouts import Bout, find_bouts
from stature.features.gait_analysis.events import GaitStep, find_cycles, find_steps
from stature.features.gait_analysis.floor import floor_normal
from stature.features.gait_analysis.parameters import PARAMETERS
from stature.features.gait_cycles import LEG_JOINTS, is_stepping, is_upright
from stature.skeleton import Recording, Side
from stature.skeleton.faults import Faults
from stature.skeleton.guesses import has_hidden_legs

_SHORTEST_SECONDS = 1.5
_LOWEST_FRAME_RATE = 9
_SHORTEST_STRIDE = 0.4
"""Metres. Shifting one's weight or marching on the spot stays below it."""
_FEWEST_STEPS_IN_PLACE = 6
"""Where the body does not travel, fewer may as well be kicks or jumps."""
_NEEDED = "a gait cycle takes three heel strikes in a row"


@dataclass(frozen=True, eq=False)
class SideGait:
    """One side of a walk.

    Attributes:
        heel_strikes: Seconds from the recording's start.
        values: The median of each of `PARAMETERS`, by key; None where it cannot be measured.
    """

    heel_strikes: list[float]
    steps: int
    curves: dict[Angle, Curve]
    values: dict[str, float | None]

    @classmethod
    def of(cls, side: Side, walked: dict[Bout, list[GaitStep]]) -> Self:
        strikes, seconds, lengths, stances = set[float](), [], [], []
        cycles = defaultdict[Angle, list[Floats]](list)
        for bout, steps in walked.items():
            for step in steps:
                strikes |= {float(bout.times[each.at]) for each in step if each.side is side}
                if step.end.side is side:
                    seconds.append(step.seconds)
                    lengths.append(step.length(bout))
        strides = [(bout, cycle) for bout, steps in walked.items() for cycle in find_cycles(steps)]
        # A fixed sensor may see a single stride, which then has to serve both legs.
        own = [(bout, cycle) for bout, cycle in strides if cycle.start.side is side]
        angles = {bout: joint_angles(bout, side) for bout in walked}
        for bout, cycle in own or strides:
            if (share := cycle.stance_share(side)) is not None:
                stances.append(share)
            for angle, degrees in angles[bout].items():
                cycles[angle].append(over_cycle(degrees, cycle, side))
        curves = {angle: Curve(np.array(each)) for angle, each in cycles.items()}
        samples = {"step_time": seconds, "step_length": lengths, "stance_share": stances}
        values = {key: float(np.median(each)) for key, each in samples.items() if each}
        values |= {f"{angle}_range": curve.range for angle, curve in curves.items()}
        complete = {each.key: values.get(each.key) for each in PARAMETERS}
        return cls(sorted(strikes), len(seconds), curves, complete)

    @property
    def cycles(self) -> int:
        return len(self.curves[Angle.KNEE].cycles) if self.curves else 0


@dataclass(frozen=True, eq=False)
class GaitAnalysis:
    """A walk's spatiotemporal parameters and joint curves.

    Attributes:
        tilt: Degrees between the sensor's up and the floor's normal.
        travels: False if the sensor followed the walker, or they were on a treadmill.
        reach: For each bout, its times and how far each side's ankle is ahead of the pelvis.
    """

    sides: dict[Side, SideGait]
    tilt: float
    travels: bool
    reach: list[tuple[Floats, dict[Side, Floats]]]

    @classmethod
    def of(cls, recording: Recording) -> Self:
        """Mend the recording, level its floor and measure it. Times are on its own clock.

        Raises:
            InsufficientDataError: If it shows no whole gait cycle, with the cause.
        """
        recording.require(LEG_JOINTS)
        mended = Faults.of(recording).mended
        _check_walkable(recording, mended)
        up, delay = floor_normal(mended), mended.start - recording.start
        bouts = [replace(bout, times=bout.times + delay) for bout in find_bouts(mended, up)]
        walked = {bout: steps for bout in bouts if (steps := find_steps(bout))}
        analysis = cls(
            {side: SideGait.of(side, walked) for side in Side},
            float(np.degrees(np.arccos(np.clip(up[1], -1, 1)))),
            all(bout.travels for bout in walked),
            [(bout.times, {side: bout.reach(side) for side in Side}) for bout in bouts],
        )
        if not all(each.cycles for each in analysis.sides.values()):
            if not walked and not is_stepping(mended):
                raise InsufficientDataError("the person stands and takes no steps")
            raise InsufficientDataError(f"too few steps are seen without a break; {_NEEDED}")
        is_brief = not analysis.travels and analysis.steps < _FEWEST_STEPS_IN_PLACE
        if is_brief or analysis._stride("step_length") < _SHORTEST_STRIDE:
            raise InsufficientDataError("the feet move, but the person does not walk")
        return analysis

    @property
    def steps(self) -> int:
        return sum(each.steps for each in self.sides.values())

    @property
    def cadence(self) -> float:
        """Steps a minute."""
        return 2 * 60 / self._stride("step_time")

    @property
    def speed(self) -> float:
        """Metres a second, from the steps, so that a sensor that turns does not change it."""
        return self._stride("step_length") / self._stride("step_time")

    @property
    def symmetry(self) -> dict[str, float | None]:
        """Each parameter's symmetry index: left minus right, as a percentage of their mean."""
        left, right = (self.sides[side].values for side in Side)
        return {key: _symmetry_index(left[key], right[key]) for key in left}

    @property
    def note(self) -> str:
        """What to bear in mind about these figures; empty if nothing."""
        remarks = {
            "a following sensor or a treadmill makes lengths and speed rougher": (not self.travels),
            "a side has only one cycle, so its figures are rough and have no spread": any(
                each.cycles == 1 for each in self.sides.values()
            ),
        }
        return "; ".join(text for text, applies in remarks.items() if applies)

    def _stride(self, key: str) -> float:
        return sum(each.values[key] or 0 for each in self.sides.values())


def _symmetry_index(left: float | None, right: float | None) -> float | None:
    if left is None or right is None or not (left or right):
        return None
    return 200 * (left - right) / (abs(left) + abs(right))


def _check_walkable(recording: Recording, mended: Recording) -> None:
    if recording.seconds < _SHORTEST_SECONDS:
        raise InsufficientDataError(f"it lasts only {recording.seconds:.1f} s; {_NEEDED}")
    if recording.frame_rate < _LOWEST_FRAME_RATE:
        rate = f"{recording.frame_rate:.0f} frames a second"
        raise InsufficientDataError(f"{rate} are too few to time steps")
    if has_hidden_legs(recording):
        raise InsufficientDataError("the legs are hidden, and the tracker only guessed them")
    if mended.seconds_seen < _SHORTEST_SECONDS:
        raise InsufficientDataError(f"only {mended.seconds_seen:.1f} s are tracked well; {_NEEDED}")
    if not is_upright(mended):
        raise InsufficientDataError("the person sits or crouches, and does not walk")
