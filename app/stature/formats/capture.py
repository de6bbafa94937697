"""What every reader returns: a file's numbers, still in its own units, axes and joint order."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from stature.arrays import Floats, Integers
from stature.errors import StatureError
from stature.formats.options import AUTOMATIC, ReadOptions
from stature.formats.spellings import JointName
from stature.skeleton import Tracking

CUT_OFF = "cut off by the end of the file"
NO_BODY = "no body"
SUMMARY = "totals or averages"

Rows = slice | Integers
"""Some of a capture's rows."""


@dataclass(frozen=True)
class Bodies:
    """Whose each row is.

    Attributes:
        codes: An index into `ids` per row, or -1 for a row that is nobody's.
    """

    ids: list[str]
    codes: Integers


@dataclass(frozen=True)
class Stamps:
    """When each row was recorded.

    Attributes:
        per_second: The unit of `values`, if the file states it.
        count_frames: Whether `values` are frame numbers rather than times.
        may_be_minutes: They were written like 10:59, which may be hours and minutes.
    """

    values: Floats
    per_second: float | None = None
    count_frames: bool = False
    may_be_minutes: bool = False


@dataclass(frozen=True)
class Capture:
    """One row per body and frame.

    Attributes:
        positions: Shape (rows, joints, 3), with NaN where the file has no number.
        states: `Tracking` values, shape (rows, joints).
        clocks: The file's times and frame numbers, the most telling first.
        stated: What the file or its format says of itself.
        dropped: Frames that the reader had to leave out, by reason.
    """

    names: tuple[JointName, ...]
    positions: Floats
    states: NDArray[np.uint8] | None = None
    bodies: Bodies | None = None
    clocks: tuple[Stamps, ...] = ()
    stated: ReadOptions = AUTOMATIC
    dropped: dict[str, int] = field(default_factory=dict)


def as_states(levels: Floats, *, may_be_shares: bool = True) -> NDArray[np.uint8] | None:
    """`Tracking` values from a sensor's levels (0 to 3) or from confidences (0 to 1, or to 100)."""
    levels = np.where(np.isfinite(levels), levels, 0)
    highest = levels.max(initial=0)
    if may_be_shares and highest <= 0:
        return None
    if may_be_shares and not 2 <= highest <= 3:
        shares = levels / (100 if highest > 3 else 1)
        levels = np.where(shares >= 0.75, Tracking.TRACKED, shares > 0)
    return np.clip(levels, Tracking.NONE, Tracking.TRACKED).astype(np.uint8)


def looks_like_states(values: Floats, *, alone: bool) -> bool:
    """Whether untitled values are levels; or confidences, if they are `alone` beside x, y and z."""
    values = values[np.isfinite(values)]
    if not values.any():
        return False
    is_level = np.isin(values, (0, 0.5, 1, 2, 3))
    return bool(is_level.all() or (alone and values.min() >= 0 and values.max() <= 1))


def cut_short(whole_frames: int) -> StatureError:
    return StatureError(f"it is cut short: it ends in the middle of frame {whole_frames + 1}")
