"""Tables with one row per joint, such as KGBD's and MSR Action3D's."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stature.arrays import Floats, Integers
from stature.errors import StatureError
from stature.formats import limits
from stature.formats.capture import (
    CUT_OFF,
    NO_DEPTH,
    Bodies,
    Capture,
    UnmappedError,
    as_states,
    cut_short,
    looks_like_states,
    quoted,
    turns_within,
)
from stature.formats.conventions import anatomy
from stature.formats.conventions.fitting import least_misfits
from stature.formats.conventions.naming import joint_counts
from stature.formats.options import AUTOMATIC, ReadOptions
from stature.formats.readers.tables.columns import factorise
from stature.formats.readers.tables.context import Context
from stature.formats.readers.tables.dialect import NARROWEST_WIDE_TABLE
from stature.formats.readers.tables.table import TextTable
from stature.formats.spellings import AXES, Field, JointName, joint_name, parse_label

_COST_OF_LEFTOVERS = 0.05
_FRAMES_TO_JUDGE = 2000
_FEWEST_NUMBERED, _MOST_JOINTS = 10, 64
_NO_COORDINATES = "it holds no x, y and z for each joint"


@dataclass(frozen=True)
class RowJoints:
    """Which joint each row holds: an index into `names`, or -1 for a row that holds none."""

    names: tuple[JointName, ...]
    codes: Integers
    column: int | None = None


@dataclass(frozen=True)
class RowGrid:
    """The table's row for each frame and joint; -1 where there is none.

    Attributes:
        is_plain: The rows are simply the table's, one after another.
    """

    joints: RowJoints
    rows: Integers
    is_plain: bool = False

    def gather(self, values: Floats) -> Floats:
        if self.is_plain:
            return values[: self.rows.size].reshape(self.rows.shape)
        gathered = values.take(self.rows)
        gathered[self.rows < 0] = np.nan
        return gathered


def is_long(table: TextTable) -> bool:
    labels = list(map(parse_label, table.titles))
    if any(label.field in AXES and label.joint is not None for label in labels):
        return False
    if named := _name_columns(table):
        return len(named) < 3
    xs = sum(label.field is Field.X for label in labels)
    return xs < 4 and len(table.columns) < NARROWEST_WIDE_TABLE


def read_long(table: TextTable, options: ReadOptions) -> Capture:
    context = Context(table, _titles(table))
    bodies = context.titled_bodies()
    grids = [arrange(context, joints, bodies) for joints in _joints(context, options)]
    taken = {grid.joints.column for grid in grids}
    readings = [(grid, axes) for grid in grids for axes in _axis_columns(context, taken)]
    if not readings:
        raise StatureError(NO_DEPTH if _name_columns(table) else _NO_COORDINATES)

    def coordinates(reading: tuple[RowGrid, list[int]]) -> Floats:
        grid, axes = reading
        return np.array([grid.gather(table.numbers(axis)) for axis in axes]).transpose(1, 2, 0)

    def sampled(reading: tuple[RowGrid, list[int]]) -> tuple[Floats, tuple[JointName, ...]]:
        grid, axes = reading
        rows = grid.rows[:: 1 + len(grid.rows) // _FRAMES_TO_JUDGE | 1]
        return coordinates((RowGrid(grid.joints, rows), axes)), grid.joints.names

    (grid, axes), misfit = readings[0], 0.0
    if len(readings) > 1 or grid.joints.column is None:
        leftovers = np.array([(grid.rows[-1] < 0).any() for grid, _ in readings])
        misfits = least_misfits(readings, sampled, options)
        best = int(np.argmin(misfits + _COST_OF_LEFTOVERS * leftovers))
        (grid, axes), misfit = readings[best], misfits[best]
    held = np.count_nonzero(grid.rows[-2:] >= 0, axis=1)
    unfinished = bool(held[-1] < (held[0] if len(held) > 1 else min(joint_counts(AUTOMATIC))))
    if unfinished and grid.joints.column is None:
        # Where the frames are only a guess, rows left over say nothing unless the guess is good.
        unfinished = misfit <= anatomy.INHUMAN_MISFIT
    if unfinished:
        grid = replace(grid, rows=grid.rows[:-1])

    positions = coordinates((grid, axes))
    rows = grid.rows[:, -1] if grid.is_plain else grid.rows.max(axis=1)
    spare = [column for column in range(len(table.columns)) if column not in {*axes, *taken}]
    stated = context.stated()
    levels = _levels(context, spare, axes)
    clocks, cut_off = context.clocks(rows, spare), unfinished or table.cut_short
    if cut_off and not clocks:
        # Recorders stamp their rows. A bare list like KGBD's ends early only in a damaged copy.
        raise cut_short(len(positions))
    return Capture(
        grid.joints.names,
        positions,
        None if levels is None else as_states(grid.gather(levels)),
        _frames_bodies(bodies, rows) or context.untitled_bodies(rows, spare, positions),
        clocks,
        stated,
        {CUT_OFF: int(cut_off)},
        table.strange_titles,
    )


def _name_columns(table: TextTable) -> list[int]:
    return [
        index
        for index, cells in enumerate(zip(*table.sample, strict=True))
        if table.is_text(index) and 2 * sum(map(bool, map(joint_name, cells))) >= len(cells)
    ]


def _titles(table: TextTable) -> list[str]:
    """The header's titles, moved along if the rows start with an untitled number, as R's do."""
    fields = [parse_label(title).field for title in table.titles]
    shifted = Field.JOINT in fields and _name_columns(table)[:1] == [fields.index(Field.JOINT) + 1]
    if shifted and len(fields) < len(table.columns):
        return ["", *table.titles]
    return list(table.titles)


def _joints(context: Context, options: ReadOptions) -> list[RowJoints]:
    """The joint of each row: by name, by number, or else by its turn in each possible cycle."""
    table = context.table
    for column in _name_columns(table):
        spellings, codes = _factorise_cycle(pl.Series(table.columns[column]))
        spelt = [joint_name(str(spelling)) for spelling in spellings]
        names = tuple(dict.fromkeys(filter(None, spelt)))
        recoded = np.array([names.index(name) if name else -1 for name in [*spelt, None]], np.int8)
        if names:
            return [RowJoints(names, recoded[codes], column)]

    titled = context.titled(Field.JOINT)
    for column in titled or range(len(table.columns)):
        values = table.numbers(column)
        numbered = np.isin(values, np.arange(_MOST_JOINTS))
        if numbered.any() and (titled or _comes_round(values[numbered], len(values))):
            numbers = np.unique(values[numbered])
            codes = np.where(numbered, np.searchsorted(numbers, values), -1)
            return [RowJoints(tuple(map(int, numbers)), codes, column)]
    if titled:
        examples = quoted(dict.fromkeys(row[titled[0]] for row in table.sample))
        raise UnmappedError(f"its joints have names that are not known, such as {examples}")
    # Rows without values are either damaged joints or, if frequent, the headings of frames.
    blank = table.blank_rows
    counted = ~blank if blank.sum() > max(len(table) / 40, 1) else np.ones(len(table), bool)
    turns = np.cumsum(counted) - 1
    if table.files is not None:
        turns = turns_within(np.where(counted, table.files, -1))
    return [
        RowJoints(tuple(range(count)), np.where(counted, turns % count, -1))
        for count in joint_counts(options)
    ]


def _comes_round(numbers: Floats, rows: int) -> bool:
    """Whether these are joints' numbers: counting up, or each once a frame in any order."""
    if np.count_nonzero(np.diff(numbers) == 1) > 0.75 * rows:
        return True
    count = len(np.unique(numbers))
    frames = np.sort(numbers[: len(numbers) // count * count].reshape(-1, count))
    repeats = np.count_nonzero(numbers[count:] == numbers[:-count])
    is_cycle = repeats > 0.75 * (rows - count) or np.count_nonzero(np.diff(frames)) > 0.8 * rows
    return bool(count >= _FEWEST_NUMBERED and is_cycle and np.mean(np.diff(numbers) != 0) > 0.9)


def _factorise_cycle(names: pl.Series) -> tuple[list[str | float], Integers]:
    """As `factorise`, but far quicker where the same names come round in the same order."""
    head = names.head(_MOST_JOINTS + 1).to_list()
    if head[0] in head[1:]:
        period = head.index(head[0], 1)
        if names.slice(period).equals(names.head(-period)):
            return head[:period], np.tile(
                np.arange(period, dtype=np.int8), len(names) // period + 1
            )[: len(names)]
    return factorise(names)


def arrange(context: Context, joints: RowJoints, bodies: Bodies | None) -> RowGrid:
    """Gather rows into frames. A frame ends where its number, time or body does."""
    count = len(joints.names)
    keys = [stamps.values for stamps in reversed(context.titled_clocks(slice(None)))]
    if context.table.files is not None:
        keys.insert(0, context.table.files)
    if _is_plain(joints, [*keys, *([bodies.codes] if bodies else [])]):
        return RowGrid(
            joints, np.arange(len(joints.codes), dtype=np.int32).reshape(-1, count), True
        )
    rows = np.flatnonzero(joints.codes >= 0)
    if not len(rows):
        raise StatureError(_NO_COORDINATES)
    # Some recorders stamp each joint as they write it, and such a time marks no frame.
    key = next((key for key in keys if 1 < len(np.unique(key)) <= len(rows) / 2), None)
    if key is not None and np.count_nonzero(np.diff(key[rows])) > len(rows) / 2:
        rows = rows[np.argsort(key[rows], kind="stable")]
    if bodies:
        rows = rows[np.argsort(bodies.codes[rows], kind="stable")]

    codes = joints.codes[rows].astype(int)
    starts = codes == codes[0] if key is None else np.diff(key[rows], prepend=np.nan) != 0
    if key is None and not starts[::count].all() and _is_reshuffled(codes, count):
        starts = np.arange(len(codes)) % count == 0
    if bodies:
        starts |= np.diff(bodies.codes[rows], prepend=-2) != 0
    frames = np.cumsum(starts) - 1
    limits.check_count(int(frames[-1]) + 1, limits.MAX_CELLS // _MOST_JOINTS, "frames")
    cells = frames * count + codes
    if not (cells[1:] > cells[:-1]).all() and np.bincount(cells).max() > 1:
        # A joint that comes round again under the same stamp starts another frame.
        frames = np.unique(frames * len(rows) + turns_within(cells), return_inverse=True)[1]
        limits.check_count(int(frames.max()) + 1, limits.MAX_CELLS // _MOST_JOINTS, "frames")
        cells = frames * count + codes
    grid = np.full((frames.max() + 1, count), -1)
    grid.ravel()[cells] = rows
    if bodies:
        grid = grid[np.argsort(grid.max(axis=1), kind="stable")]
    return RowGrid(joints, grid)


def _is_plain(joints: RowJoints, keys: list[NDArray[Any]]) -> bool:
    """Whether each frame lists every joint in the same order, under one time and one body."""
    count = len(joints.names)
    if not count or len(joints.codes) % count:
        return False
    frames = (key.reshape(-1, count) for key in keys)
    is_cycle = (joints.codes.reshape(-1, count) == np.arange(count)).all()
    return bool(is_cycle) and all((each == each[:, :1]).all() for each in frames)


def _is_reshuffled(codes: Integers, count: int) -> bool:
    """Whether all frames are whole, and most list their joints in an order of their own."""
    frames = codes[: len(codes) // count * count].reshape(-1, count)
    are_whole = (np.sort(frames) == np.arange(count)).all()
    return bool(are_whole and 2 * np.diff(frames, axis=0).any(axis=1).sum() > len(frames))


def _axis_columns(context: Context, taken: set[int | None]) -> list[list[int]]:
    """The columns titled x, y and z; failing those, every three neighbours that hold numbers."""
    titled = [context.titled(axis) for axis in AXES]
    if all(titled):
        return [[columns[0] for columns in titled]]
    if titled[0] and titled[1]:
        raise StatureError(f"a column is missing: {NO_DEPTH}")
    if any(titled):
        raise StatureError(f"a column is missing: it has no {'xyz'[titled.index([])]}")
    table = context.table
    free = [c for c in range(len(table.columns)) if c not in taken and not table.is_text(c)]
    return [free[first : first + 3] for first in range(len(free) - 2)]


def _levels(context: Context, spare: list[int], axes: list[int]) -> Floats | None:
    table = context.table
    for column in context.titled(Field.STATE):
        return table.levels(column)
    for column in context.untitled(spare):
        if column > axes[-1] or table.is_text(column):
            levels = table.levels(column)
            if looks_like_states(levels, alone=len(table.columns) == axes[-1] + 2):
                return levels
    return None


def _frames_bodies(bodies: Bodies | None, rows: Integers) -> Bodies | None:
    return bodies and replace(bodies, codes=bodies.codes[rows])
