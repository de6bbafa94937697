"""The columns beside the coordinates: when a row was recorded, and whose it is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np
import polars as pl

from stature.arrays import Floats
from stature.formats.capture import Bodies, Rows, Stamps
from stature.formats.conventions import clock
from stature.formats.options import AUTOMATIC, ReadOptions, Units, UpAxis
from stature.formats.readers.tables.columns import Column, count_distinct, factorise
from stature.formats.readers.tables.table import TextTable
from stature.formats.spellings import Field, parse_label, ticks_per_second
from stature.formats.writing import unguarded
from stature.skeleton import LAYOUTS

_TIME_OF_DAY = r"(?:(\d+):)?(\d+):(\d\d?(?:[.,]\d+)?)(?::(\d{1,3}))?"
_MOST_BODIES_UNTITLED = 12
_LEAST_SHARE_OF_TURNS = 0.25


@dataclass(frozen=True)
class Context:
    """A table with one title per column, empty where the column has none."""

    table: TextTable
    titles: Sequence[str]

    def titled(self, field: Field) -> list[int]:
        return self._titled.get(field, [])

    @cached_property
    def _titled(self) -> dict[Field | None, list[int]]:
        """The columns that belong to no joint, by their field."""
        columns: dict[Field | None, list[int]] = {}
        for index, label in enumerate(map(parse_label, self.titles[: len(self.table.columns)])):
            if label.joint is None:
                columns.setdefault(label.field, []).append(index)
        return columns

    def stated(self) -> ReadOptions:
        """The conventions that the table states. Only Stature's files do, in metres with y up."""
        for column in self.titled(Field.LAYOUT):
            if layout := LAYOUTS.get(self.table.sample[0][column].lower()):
                return ReadOptions(layout, Units.METRES, UpAxis.Y)
        return AUTOMATIC

    def titled_clocks(self, rows: Rows) -> tuple[Stamps, ...]:
        times = [self.stamps(column, rows) for column in self.titled(Field.TIME)]
        times = [*filter(None, starmap(_with_fraction, pairwise(times))), *times]
        counters = [self.table.numbers(column)[rows] for column in self.titled(Field.FRAME)]
        # A clock that tells every frame apart is better than one in whole seconds.
        stamps = [*times, *(Stamps(values, count_frames=True) for values in counters)]
        return tuple(sorted(stamps, key=lambda stamps: _is_coarse(stamps.values)))

    def clocks(self, rows: Rows, spare: Iterable[int]) -> tuple[Stamps, ...]:
        """The titled clocks; failing those, any untitled `spare` column that ticks like one.

        Where there is a file per frame, the last clock says which file each row came from.
        """
        found = self.titled_clocks(rows) or self._untitled_clocks(rows, spare)
        files = self.table.files
        return found if files is None else (*found, Stamps(files[rows], count_frames=True))

    def _untitled_clocks(self, rows: Rows, spare: Iterable[int]) -> tuple[Stamps, ...]:
        times, counters = [], []
        for column in self.untitled(spare):
            stamps = self.stamps(column, rows)
            steps = np.diff(stamps.values)
            if not clock.advances(stamps.values) or np.mean(steps > 0) < 0.15:
                continue
            step = clock.usual_step(stamps.values)
            if np.mean((steps == 0) | (np.abs(np.log(steps / step)) < 0.75)) < 0.8:
                continue
            if clock.ticks_per_second(stamps.values, stamps.per_second):
                times.append(stamps)
            elif step.is_integer():
                counters.append(stamps)
        return (*times, *counters)

    def titled_bodies(self) -> Bodies | None:
        """Each row's body, from the column of ids that tells the most apart, and the sensor's."""
        found = [encode(self.table.columns[column]) for column in self.titled(Field.BODY)]
        bodies = max(found, key=lambda bodies: len(bodies.ids), default=None)
        if bodies and len(bodies.ids) == 1:
            # The one id may be written only in the first row.
            bodies = Bodies(bodies.ids, np.zeros_like(bodies.codes))
        bodies = bodies if bodies and bodies.ids else None
        for column in self.titled(Field.SENSOR):
            sensors = replace(encode(self.table.columns[column]), are_apart=True)
            if 1 < len(sensors.ids) <= _MOST_BODIES_UNTITLED:
                bodies = bodies.split_by(sensors) if bodies else sensors
        return bodies

    def views(self, bodies: Bodies, spare: Iterable[int], positions: Floats) -> Bodies:
        """The bodies, split by any other column under which each of them has two paths at once."""
        for values in filter(_could_be_ids, (self.table.columns[column] for column in spare)):
            path, order = _path(positions), np.argsort(bodies.codes, kind="stable")
            views = replace(encode(values), are_apart=True)
            if np.mean(np.diff(views.codes[order]) != 0) > _LEAST_SHARE_OF_TURNS:
                split = bodies.split_by(views)
                if _travel(path[np.argsort(split.codes, kind="stable")]) < _travel(path[order]) / 2:
                    return split
        return bodies

    def untitled_bodies(self, rows: Rows, spare: Iterable[int], positions: Floats) -> Bodies | None:
        """Each row's body, from a column of Kinect ids or one that makes movement continuous."""
        path = _path(positions)
        for column in spare:
            values = self.table.columns[column][rows]
            if not _could_be_ids(values):
                continue
            bodies = encode(values)
            order = np.argsort(bodies.codes, kind="stable")
            title = self.titles[column] if column < len(self.titles) else ""
            tracking_ids = all(len(body) > 15 and body.isdigit() for body in bodies.ids)
            if tracking_ids or title.lower() == "id" or _travel(path[order]) < _travel(path) / 4:
                return bodies
        return None

    def untitled(self, columns: Iterable[int]) -> list[int]:
        return [c for c in columns if c >= len(self.titles) or not self.titles[c]]

    def stamps(self, column: int, rows: Rows) -> Stamps:
        cells = self.table.columns[column]
        if isinstance(cells, pl.Series) and any(":" in row[column] for row in self.table.sample):
            parts = cells[rows].str.extract_groups(_TIME_OF_DAY).struct.unnest()
            numbers = parts.select(pl.all().str.replace(",", ".").cast(pl.Float64, strict=False))
            hours, minutes, seconds, milliseconds = numbers.to_numpy().T
            rest = 3600 * np.nan_to_num(hours) + np.nan_to_num(milliseconds) / 1000
            has_two_fields = bool(np.isnan(hours).all() and not np.nansum(seconds % 1))
            return Stamps(60 * minutes + seconds + rest, 1.0, may_be_minutes=has_two_fields)
        title = self.titles[column] if column < len(self.titles) else ""
        return Stamps(self.table.numbers(column)[rows], ticks_per_second(title))


def _with_fraction(seconds: Stamps, rest: Stamps) -> Stamps | None:
    """One clock from whole seconds and the part of a second beside them, as ROS writes them."""
    unit = rest.per_second or 1
    if unit == 1 or (rest.values >= unit).any() or np.nansum(seconds.values % 1):
        return None
    if not len(rest.values) or not (np.diff(seconds.values) == 0).any():
        return None
    values = seconds.values + rest.values / unit
    return Stamps(values, 1.0) if clock.advances(values) else None


def encode(values: Column) -> Bodies:
    """The distinct values in order of appearance, and which of them each row holds."""
    distinct, codes = factorise(values)
    ids = [unguarded(v) if isinstance(v, str) else f"{v:.15g}" for v in distinct]
    return Bodies(ids, codes)


def _could_be_ids(values: Column) -> bool:
    return 1 < count_distinct(values) <= min(_MOST_BODIES_UNTITLED, len(values) // 5)


def _path(positions: Floats) -> Floats:
    return np.where(np.isfinite(first := positions[:, 0]), first, 0)


def _is_coarse(stamps: Floats) -> bool:
    return bool(np.count_nonzero(np.diff(stamps)) < len(stamps) / 7)


def _travel(path: Floats) -> float:
    seen = path[path.any(axis=1)]
    return float(np.abs(np.diff(seen, axis=0)).sum())
