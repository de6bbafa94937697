"""Delimited text as typed columns, with the lines above them."""

import io
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import polars as pl

from stature.arrays import Floats, Integers, Mask
from stature.errors import StatureError
from stature.formats import limits
from stature.formats.readers.tables.cells import read_cells, text_rows
from stature.formats.readers.tables.columns import Column, are_missing, as_column, as_numbers
from stature.formats.readers.tables.dialect import (
    NARROWEST_WIDE_TABLE,
    TRIPLE,
    CsvDialect,
    Kind,
    check_spelling_throughout,
    find_dialect,
    split,
)
from stature.formats.readers.tables.spreadsheet_habits import data_rows, grouped_columns, ungrouped
from stature.formats.spellings import AXES, ColumnLabel, parse_label, tracking_state
from stature.skeleton import Tracking

_MOST_HEADER_ROWS = 1000
_SAMPLE_ROWS = 9
_FEW_CELLS = 10_000_000
_BYTES_PER_CELL = 24
_NOTABLE_GAPS = 0.05
_UNKNOWN = ColumnLabel()
_NO_WHOLE_ROW = "it is cut short in its first row"
_FEWEST_TO_SUM = 12
"""The fewest numeric columns for which rows of totals are sought.

In a table with a row per joint, such a row names no joint and is skipped anyway.
"""
_STATED_RATE = re.compile(
    r"(?:fps|frame.?rate|sampl\w*.?(?:rate|freq\w*))(?:\W*(?:hz|fps))?\W*(\d{1,3}(?:\.\d+)?)\b"
    r"|\b(\d{1,3}(?:\.\d+)?) ?(?:fps|hz)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TextTable:
    """Columns of numbers or of text.

    Attributes:
        header: The cells of each line above the data.
        sample: The cells of some typical rows.
        blank_rows: See `Cells`.
        cut_short: Whether the text ended in the middle of a row, which was left out.
        frame_rate: The rate that a line above the data states.
        summary_rows: How many rows of totals or averages were left out.
        files: Which file each row came from, where there is a file per frame.
    """

    header: list[list[str]]
    columns: list[Column]
    sample: list[list[str]]
    blank_rows: Mask
    cut_short: bool = False
    frame_rate: float | None = None
    summary_rows: int = 0
    files: Floats | None = None

    @classmethod
    def of(cls, columns: Sequence[Collection[Any]], titles: Sequence[str] = ()) -> "TextTable":
        """The table of columns that another format has already parsed."""
        limits.check_count(len(columns), limits.MAX_COLUMNS, "columns")
        typed = list(map(as_column, columns))
        rows = range(0, len(typed[0]), 1 + len(typed[0]) // _SAMPLE_ROWS)
        sample = [[str(column[row]) for column in typed] for row in rows]
        return cls([list(titles)] if titles else [], typed, sample, are_missing(typed[-1]))

    def __len__(self) -> int:
        return len(self.columns[0])

    @cached_property
    def titles(self) -> list[str]:
        """The row of the header that says most about the columns."""
        worths = list(map(_worth, reversed(self.header)))
        return self.header[~worths.index(max(worths))] if any(map(any, worths)) else []

    @property
    def strange_titles(self) -> tuple[str, ...]:
        """The titles that mean nothing known, in the header's fullest row."""
        row = self.titles or max(reversed(self.header), key=len, default=[])
        return tuple(title for title in row if title and parse_label(title) == _UNKNOWN)

    def is_text(self, column: int) -> bool:
        return not isinstance(self.columns[column], np.ndarray)

    def numbers(self, column: int) -> Floats:
        """A column's values, with NaN for whatever is no number."""
        return as_numbers(self.columns[column])

    def levels(self, column: int) -> Floats:
        """A column of tracking states, with words turned into confidences from 0 to 1."""
        words = self.columns[column]
        if isinstance(words, np.ndarray):
            return words
        words = words.fill_null("")
        states = {word: tracking_state(word) for word in words.unique().head(100)}
        levels = words.replace_strict(states, default=None, return_dtype=pl.Float64).to_numpy()
        return np.asarray(levels / Tracking.TRACKED)

    def matrix(self, columns: Integers, rows: slice = slice(None)) -> Floats:
        """The values of an array of columns, with the rows as a new first axis."""
        values = np.array([self.numbers(column)[rows] for column in columns.ravel().tolist()])
        return values.T.reshape(-1, *columns.shape)


def parse_table(text: bytes) -> TextTable:
    dialect = find_dialect(text)
    if len(text) * dialect.width > min(limits.MAX_CELLS, _FEW_CELLS):
        cells = text.count(b"\n") * dialect.width
        limits.check_count(cells, limits.MAX_CELLS, "cells")
        limits.check_memory(len(text) + _BYTES_PER_CELL * cells)
    above, start = _find_data(text, dialect)
    header = [list(_header_cells(line, dialect.separator)) for line in above[-_MOST_HEADER_ROWS:]]
    end, cut_short = _find_end(text, dialect)

    if start >= end:
        raise StatureError(_NO_WHOLE_ROW)
    columns, blank_rows, gappy = read_cells(text, range(start, end), dialect, header)
    if not len(blank_rows):
        raise StatureError(_NO_WHOLE_ROW)
    if any(_NOTABLE_GAPS < are_missing(columns[at]).mean() < 1 for at in gappy):
        check_spelling_throughout(text, dialect)
    meant = _columns_meant(dialect, header)
    while len(columns) > meant and are_missing(columns[-1]).all():
        columns.pop()

    sample = [row[: len(columns)] for row in dialect.sample]
    words = {at: column for at, column in enumerate(columns) if not isinstance(column, np.ndarray)}
    for index, column in reversed(words.items()):
        if index in dialect.grouped:
            columns[index] = as_numbers(column.str.replace_all("[.,]", ""))
        elif dialect.kinds[index] is Kind.TRIPLE:
            columns[index : index + 1] = _unpack_triple(index, column, header, sample)
    rows = _undo_spreadsheet_habits(columns)
    summary_rows = len(blank_rows) - len(columns[0])
    return TextTable(
        header, columns, sample, blank_rows[rows], cut_short, _stated_rate(above), summary_rows
    )


def parse_tables(texts: Iterable[bytes], model: bytes) -> TextTable:
    """One table from a small one per frame, all of which are written like the `model`."""
    dialect = find_dialect(model)
    mark = dialect.separator.encode()
    joined = io.BytesIO()
    for heading in _find_data(model, dialect)[0]:
        joined.write(b"file" + mark + heading.encode() + b"\n")
    for number, text in enumerate(texts):
        with suppress(StatureError):  # a frame without a body
            for line in filter(bytes.strip, text[_find_data(text, dialect)[1] :].splitlines()):
                joined.write(b"%d%s%s\n" % (number, mark, line))
    table = parse_table(joined.getvalue())
    return replace(
        table,
        header=[row[1:] for row in table.header],
        columns=table.columns[1:],
        sample=[row[1:] for row in table.sample],
        files=table.numbers(0),
    )


def _columns_meant(dialect: CsvDialect, header: list[list[str]]) -> int:
    """Without trailing separators, but with a last joint that is never seen and has no values."""
    filled = dialect.last_filled + 1
    titled = [len(row) for row in header if filled <= len(row) <= dialect.width]
    says_nan = [
        at + 1
        for at in range(filled, dialect.width)
        if any(row[at].lower().lstrip("+-") == "nan" for row in dialect.sample)
    ]
    return max(titled or says_nan, default=filled)


def _stated_rate(above: list[str]) -> float | None:
    stated = _STATED_RATE.search("\n".join(line[:200] for line in above[:_MOST_HEADER_ROWS]))
    rate = float(stated[1] or stated[2]) if stated else 0
    return rate if rate >= 1 else None


def _worth(row: list[str]) -> tuple[int, int]:
    """How many of a header's cells title an axis, and how many mean anything."""
    labels = list(map(parse_label, row))
    return sum(label.field in AXES for label in labels), _count_known(labels)


def _count_known(labels: list[ColumnLabel]) -> int:
    return len(labels) - labels.count(_UNKNOWN)


def _undo_spreadsheet_habits(columns: list[Column]) -> slice:
    """Change the columns in place, and return which rows were kept as being no summaries."""
    numeric = {at: column for at, column in enumerate(columns) if isinstance(column, np.ndarray)}
    places, values = list(numeric), list(numeric.values())
    rows = data_rows(values) if len(values) >= _FEWEST_TO_SUM else slice(None)
    for position in grouped_columns(values, rows):
        columns[places[position]] = ungrouped(values[position])
    if len(range(len(columns[0]))[rows]) < len(columns[0]):
        columns[:] = [column[rows] for column in columns]
    return rows


def _find_data(text: bytes, dialect: CsvDialect) -> tuple[list[str], int]:
    """The lines above the data, and the offset at which the data starts."""
    full = dialect.usual_matches
    numbering = list(map(str, range(dialect.width + 1)))
    above: list[str] = []
    sparse: list[tuple[int, str]] = []
    for offset, line in text_rows(text):
        cells = split(line, dialect.separator)
        # pandas numbers the columns of a table that has no names.
        numbered = dialect.width > 8 and cells[1:] in (numbering[1:-1], numbering[:-2])
        is_short_row = max(dialect.width / 2, NARROWEST_WIDE_TABLE) <= len(cells) < dialect.width
        is_row = not numbered and (abs(len(cells) - dialect.width) <= 1 or is_short_row)
        matches = dialect.matches(cells) if is_row else 0
        if matches:
            sparse.append((offset, line))
            if matches >= 0.8 * full:
                break
        elif any(cells):
            above += [*(line for _, line in sparse), line]
            sparse = []
    if not sparse:
        raise StatureError("it holds no table of numbers")
    return above, sparse[0][0]


def _find_end(text: bytes, dialect: CsvDialect) -> tuple[int, bool]:
    """The offset at which the whole rows end, and whether half a row follows."""
    start = max(text.rfind(b"\n"), text.rfind(b"\r", -100 * dialect.width)) + 1
    last = text[start:].decode()
    cells = split(last, dialect.separator)
    filled = dialect.last_filled
    if len(cells) > filled + 1 or (len(cells) > filled and cells[filled] not in ("", "-")):
        return len(text), False
    return start, any(map(str.isdigit, last))


@lru_cache(maxsize=8)
def _header_cells(line: str, separator: str) -> tuple[str, ...]:
    """A header line's cells. Some recorders use another separator there than in the data."""
    cells = split(line.lstrip("#%/ "), separator)
    mixed = [cell.strip('" ') for cell in re.split(r"[\t;,]", line)]
    known = [_count_known(list(map(parse_label, row))) for row in (cells, mixed)]
    row = mixed if known[1] > known[0] + 2 else cells
    while row and not row[-1]:
        row.pop()
    return tuple(row[: limits.MAX_COLUMNS])


def _unpack_triple(
    index: int, cells: pl.Series, header: list[list[str]], sample: list[list[str]]
) -> list[Floats]:
    """Turn a column of cells such as ``0.1 0.5 2.4`` into three columns, titled x, y and z."""
    for row in header:
        row[index : index + 1] = [f"{title} {axis}" for title in row[index:][:1] for axis in "xyz"]
    for row in sample:
        row[index : index + 1] = ["0"] * 3
    parts = cells.str.strip_chars().str.extract_groups(TRIPLE).struct.unnest()
    return list(map(as_numbers, parts.get_columns()))
