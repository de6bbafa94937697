"""From a recorder's time stamps or frame numbers to steadily increasing seconds."""

import numpy as np

from stature.arrays import Floats, Mask, median

PLAUSIBLE_RATES = (4.0, 150.0)
_SLOWEST_RATE = 0.5
_FASTEST_STATED_RATE = 1000.0

_USUAL_UNITS = (1.0, 1e3, 1e6, 1e7, 1e9, 1 / 86_400)
"""Ticks per second: seconds, milli- and microseconds, Windows ticks, nanoseconds, Excel's days."""

_WRAP_PERIODS = (1.0, 60.0, 3600.0, 86400.0)
"""Seconds after which a clock that shows only part of the time starts again."""

_FINE_ENOUGH = 0.9
"""If this share of frames have a stamp of their own, the others are dropped, not interpolated."""
_LONGEST_GAP = 3600.0
_LONGEST_STEP_BACK = 0.5


def advances(stamps: Floats) -> bool:
    """Whether `stamps` could be a clock: mostly present, and rising far more often than falling."""
    steps = np.diff(stamps[np.isfinite(stamps)])
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(2 * len(steps) + 2 >= len(stamps) and rises > 4 * falls)


def refined(stamps: Floats, is_new: Mask) -> Floats | None:
    """The stamps, interpolated where the clock is too coarse to tell frames apart.

    None if it ticks too seldom for that.

    Args:
        is_new: Whether each frame differs from the one before. One that does not keeps its time.
    """
    spread = _spread(stamps[is_new])
    return None if spread is None else spread[np.cumsum(is_new) - 1]


def _spread(stamps: Floats) -> Floats | None:
    known = np.flatnonzero(np.isfinite(stamps))
    ticks = known[1:][np.diff(stamps[known]) != 0]
    if len(ticks) >= _FINE_ENOUGH * (len(known) - 1):
        return stamps
    if len(ticks) < 2 or not advances(stamps):
        return None
    lengths = np.diff(ticks)
    tick = usual_step(stamps)
    usual = np.median(lengths)
    # The first and the last tick of the clock are only partly in the recording.
    starts = np.concatenate([[min(ticks[0] - usual, 0)], ticks])
    spans = np.concatenate([[ticks[0] - starts[0]], lengths, [max(usual, len(stamps) - ticks[-1])]])
    rows = np.arange(len(stamps))
    run = np.searchsorted(ticks, rows, side="right")
    return np.asarray(stamps + tick * (rows - starts[run]) / spans[run])


def are_new(positions: Floats) -> Mask:
    """Which frames differ from the one before. An empty one counts, and all do if none differs."""
    flat = positions.reshape(len(positions), -1)
    new = (flat[1:] != flat[:-1]).any(axis=1)
    new[~new] = ~flat[1:][~new].any(axis=1)
    return np.concatenate([[True], new if new.any() else np.ones_like(new)])


def usual_step(stamps: Floats) -> float:
    """The median step forward of stamps that advance."""
    steps = np.diff(stamps[np.isfinite(stamps)])
    return median(steps[steps > 0])


def smallest_step(stamps: Floats) -> float:
    steps = np.diff(stamps[np.isfinite(stamps)])
    return float(steps[steps > 0].min())


def ticks_per_second(
    stamps: Floats, stated: float | None, *, minutes: bool = False
) -> float | None:
    """The unit that gives a sensor's frame rate; failing that, one that is stated and sane."""
    slowest, fastest = PLAUSIBLE_RATES
    step = usual_step(stamps)
    if stated and _SLOWEST_RATE <= stated / step <= fastest and not minutes:
        return stated
    units = filter(None, [stated, *_USUAL_UNITS, 1 / 60 if minutes else None])
    fallback = stated if stated and stated / step <= _FASTEST_STATED_RATE else None
    return next((unit for unit in units if slowest <= unit / step <= fastest), fallback)


def slow_ticks_per_second(stamps: Floats) -> float | None:
    """The unit in which the stamps are those of a recorder that saves few frames a second."""
    step = usual_step(stamps)
    return next(
        (u for u in _USUAL_UNITS[:-1] if _SLOWEST_RATE <= u / step < PLAUSIBLE_RATES[0]), None
    )


def unwrapped(seconds: Floats) -> Floats:
    """The times with the clock's wraps and resets undone, and NaN for stray stamps."""
    seconds = np.where(np.isfinite(seconds), seconds, np.nan)
    known = np.flatnonzero(~np.isnan(seconds))
    steps = np.diff(seconds[known])
    across = steps[:-1] + steps[1:]
    stray = (np.abs(steps[:-1]) > _LONGEST_STEP_BACK) & (steps[:-1] * steps[1:] < 0)
    seconds[known[1:-1][stray & (np.abs(across) < _LONGEST_STEP_BACK)]] = np.nan

    known = np.flatnonzero(~np.isnan(seconds))
    steps = np.diff(seconds[known])
    jumps = (steps < -_LONGEST_STEP_BACK) | (steps > _LONGEST_GAP)
    if jumps.any():
        ordinary = steps[~jumps & (steps > 0)]
        mended = np.where(jumps, np.median(ordinary) if len(ordinary) else 1.0, steps)
        for period in _WRAP_PERIODS:
            wraps = jumps & (seconds[known[:-1]] <= period) & (np.abs(steps + period - 0.25) < 0.25)
            mended[wraps] = steps[wraps] + period
        seconds[known[1:]] = seconds[known[0]] + np.cumsum(mended)
    return seconds
