"""Joint angles in the sagittal plane, and their curves over the gait cycle."""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from stature.arrays import Floats
from stature.features.gait_analysis.bouts import Bout
from stature.features.gait_analysis.events import Cycle
from stature.skeleton import Side
from stature.skeleton.joints import sided

CYCLE_PERCENT = np.arange(101)


class Angle(StrEnum):
    """The thigh's and the upper arm's angle ahead of the vertical, and the knee's flexion."""

    HIP = auto()
    KNEE = auto()
    ARM = auto()


@dataclass(frozen=True, eq=False)
class Curve:
    """Degrees at each of `CYCLE_PERCENT`, from that side's heel strike; shape (cycles, 101)."""

    cycles: Floats

    @property
    def mean(self) -> Floats:
        return np.asarray(self.cycles.mean(axis=0))

    @property
    def deviation(self) -> Floats | None:
        """The standard deviation between cycles; None for a single one."""
        return self.cycles.std(axis=0, ddof=1) if len(self.cycles) > 1 else None

    @property
    def range(self) -> float:
        """The median cycle's range of motion."""
        return float(np.median(np.ptp(self.cycles, axis=1)))


def joint_angles(bout: Bout, side: Side) -> dict[Angle, Floats]:
    """Degrees, shape (samples,). The arm's is left out if its joints are missing."""

    def slope(*parts: str) -> Floats:
        top, bottom = (bout.joints[joint] for joint in sided(side, *parts))
        return np.asarray(
            np.degrees(np.arctan2(bout.forward(bottom - top), (top - bottom) @ bout.up))
        )

    thigh = slope("hip", "knee")
    angles = {Angle.HIP: thigh, Angle.KNEE: thigh - slope("knee", "ankle")}
    if set(sided(side, "shoulder", "elbow")) <= bout.joints.keys():
        angles[Angle.ARM] = slope("shoulder", "elbow")
    return angles


def over_cycle(degrees: Floats, cycle: Cycle, side: Side) -> Floats:
    """One cycle of that side's angle, at each of `CYCLE_PERCENT`."""
    samples = cycle.samples(side, CYCLE_PERCENT)
    return np.asarray(np.interp(samples, np.arange(len(degrees)), degrees))
