"""Guessing what a table's columns hold, before it is known which joint is which."""

import re
from collections.abc import Container, Iterable
from contextlib import suppress
from itertools import chain

import numpy as np

from stature.arrays import Floats
from stature.errors import StatureError
from stature.formats.conventions import anatomy, clock
from stature.formats.conventions.fitting import least_misfits
from stature.formats.options import AUTOMATIC
from stature.formats.profiles import ColumnKey, ImportProfile, Triple
from stature.formats.readers.tables.columns import count_distinct
from stature.formats.readers.tables.context import Context, encode
from stature.formats.readers.tables.long import is_long
from stature.formats.readers.tables.mapped import column_keys, column_titles
from stature.formats.readers.tables.table import TextTable
from stature.formats.readers.tables.wide import find_plan
from stature.formats.spellings import AXES, Field, JointName, point_name

_FEWEST_POINTS = 4
_POINT_COUNTS = range(8, 70)
_AXIS = re.compile(r"(?i)(?<![a-z])[xyz](?![a-z])|(?-i:(?<=[a-z\d])[XYZ](?![a-z]))|[xyz]$")


class ColumnGuesser:
    def __init__(self, table: TextTable) -> None:
        self._table, self._titles = table, column_titles(table)
        self._keys = column_keys(table)
        self._context = Context(table, self._titles)

    def has_a_row_per_joint(self) -> bool:
        """A narrow table may also be a few joints' frames, whose rows then change only a little."""
        if not is_long(self._table) or not (moving := self._moving()):
            return False
        if len(values := np.nan_to_num(self._table.matrix(np.array(moving)))) < 2:
            return False
        steps, spreads = np.abs(np.diff(values, axis=0)).mean(axis=0), values.std(axis=0)
        return len(moving) < 3 * _FEWEST_POINTS or bool(np.median(steps / spreads) > 0.8)

    def points(self) -> dict[Triple, JointName]:
        """In a table with a row per frame: the columns of each point, and what it is called."""
        titled = self._titled_points()
        with suppress(StatureError):
            plan = find_plan(self._table, AUTOMATIC)
            found = self._table.matrix(plan.coordinates[0]), plan.names
            if least_misfits([found], lambda way: way, AUTOMATIC)[0] <= anatomy.HUMAN_MISFIT:
                known = dict(zip(map(self._triple, plan.coordinates[0]), plan.names, strict=True))
                return known if len(known) >= len(titled) / 2 else titled
        if titled:
            return titled
        moving = self._moving()
        while len(moving) % 3:
            first, last = (_is_even(np.diff(self._table.numbers(moving[end]))) for end in (0, -1))
            del moving[-1 if last and not first else 0]
        triples = [moving[at : at + 3] for at in range(0, len(moving), 3)]
        return {self._triple(each): self._titles[each[0]] or "?" for each in triples}

    def wide_profile(self, points: Iterable[Triple]) -> ImportProfile:
        """With a time and a body from the columns beside these points, but no joints yet."""
        time = self._time(0.5, set(chain.from_iterable(points)))
        return ImportProfile({}, time_column=time, body_column=self._body())

    def long_profile(self) -> ImportProfile:
        """The same for a table with a row per joint."""
        titled = [self._context.titled(axis) for axis in AXES]
        unsteady = [c for c in self._moving() if not clock.advances(self._table.numbers(c))]
        axes = [each[0] for each in titled] if all(titled) else unsteady[:3]
        axes = axes if len(axes) == 3 else [at % len(self._keys) for at in range(-3, 0)]
        joints = next(
            (
                key
                for key, column in zip(self._keys, self._table.columns, strict=True)
                if count_distinct(column) in _POINT_COUNTS
                and np.mean(np.diff(encode(column).codes) != 0) > 0.9
            ),
            None,
        )
        return ImportProfile(
            {},
            self._triple(axes),
            joints,
            None if joints is not None else self._period(axes),
            self._time(0.01, self._triple(axes)),
            self._body(),
        )

    def _triple(self, columns: list[int]) -> Triple:
        x, y, z = (self._keys[column] for column in columns)
        return x, y, z

    def _titled_points(self) -> dict[Triple, JointName]:
        """Those whose titles are the same but for an x, a y and a z."""
        stems: dict[str, dict[str, int]] = {}
        for column, title in enumerate(self._titles):
            for axis in list(_AXIS.finditer(title))[-1:]:
                stem = (title[: axis.start()] + title[axis.end() :]).strip(" _.-")
                stems.setdefault(stem, {}).setdefault(axis[0].lower(), column)
        points = {
            self._triple([axes[axis] for axis in "xyz"]): point_name(stem)
            for stem, axes in stems.items()
            if len(axes) == 3
        }
        return points if len(points) >= _POINT_COUNTS[0] else {}

    def _moving(self) -> list[int]:
        """The columns that could be coordinates, as they are no ids or states."""

        def moves(column: int) -> bool:
            values = self._table.numbers(column)
            kinds = len(np.unique(values))
            is_count = (
                kinds in _POINT_COUNTS and np.nanmax(values) < 70 and not np.nansum(values % 1)
            )
            return kinds > min(4, len(values) / 2) and not is_count

        return list(filter(moves, range(len(self._keys))))

    def _time(self, least_share_of_ticks: float, taken: Container[ColumnKey]) -> ColumnKey | None:
        titled = self._context.titled(Field.TIME) + self._context.titled(Field.FRAME)
        for column in [*titled, *range(len(self._keys))]:
            values = self._context.stamps(column, slice(None)).values
            steps = np.diff(values)
            ticks = clock.advances(values) and np.mean(steps > 0) >= least_share_of_ticks
            # A coordinate may rise all the time too, but not in even steps.
            if ticks and self._keys[column] not in taken and (column in titled or _is_even(steps)):
                return self._keys[column]
        return None

    def _body(self) -> ColumnKey | None:
        return next((self._keys[column] for column in self._context.titled(Field.BODY)), None)

    def _period(self, axes: list[int]) -> int:
        """After how many rows the numbers come round again."""
        places = np.nan_to_num(self._table.matrix(np.array(axes)))
        lags = [lag for lag in _POINT_COUNTS if lag < len(places)]
        return min(lags, key=lambda n: np.median(np.abs(places[n:] - places[:-n])), default=20)


def _is_even(steps: Floats) -> bool:
    """Whether these are a clock's: never back, and mostly about the same if they are anything."""
    ticks = steps[steps > 0]
    if not len(ticks) or (steps < 0).any():
        return False
    return bool(np.mean(np.abs(ticks / np.median(ticks) - 1) < 0.5) > 0.85)
