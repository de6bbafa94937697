"""What is measured on each side, and in which unit."""

from typing import NamedTuple

CAUTION = "Stature is no medical device. Do not diagnose or treat by these figures."


class Parameter(NamedTuple):
    key: str
    title: str
    unit: str
    decimals: int
    meaning: str

    def show(self, value: float | None) -> str:
        gap = "" if self.unit in ("%", "°") else " "
        return "-" if value is None else f"{value:.{self.decimals}f}{gap}{self.unit}"


PARAMETERS = (
    Parameter("step_time", "Step time", "s", 2, "From the other heel's strike to this one's"),
    Parameter("step_length", "Step length", "m", 2, "How far this foot lands ahead of the other"),
    Parameter("stance_share", "Stance", "%", 0, "How much of the cycle the foot is on the floor"),
    Parameter("hip_range", "Hip range", "°", 0, "How far the thigh swings in a cycle"),
    Parameter("knee_range", "Knee range", "°", 0, "How far the knee bends in a cycle"),
    Parameter("arm_range", "Arm swing", "°", 0, "How far the upper arm swings in a cycle"),
)


def plain(value: float | None) -> float | None:
    """A Python number without digits that no sensor could back."""
    return None if value is None else round(float(value), 4)


def show_index(percent: float | None) -> str:
    return "-" if percent is None else f"{percent:+z.0f}%"
