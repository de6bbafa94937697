"""From the lines of a table to typed columns."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import polars as pl

from stature.arrays import Floats, Mask
from stature.formats.readers.tables.columns import Column
from stature.formats.readers.tables.dialect import NUMERIC, CsvDialect, Kind, kind_of, split
from stature.formats.spellings import Field, parse_label

_BLOCK_BYTES = 1_000_000
_CELL_BREAK = "\x1f"
_WORDY_KINDS = (Kind.TEXT, Kind.TRIPLE)
_ID_FIELDS = (Field.BODY, Field.SENSOR)


class Cells(NamedTuple):
    """A table's values.

    Attributes:
        blank_rows: Those with no value, not even NaN, in the last column that usually has one.
        gappy: The columns that lack a value in some row.
    """

    columns: list[Column]
    blank_rows: Mask
    gappy: set[int]


def read_cells(text: bytes, span: range, dialect: CsvDialect, header: list[list[str]]) -> Cells:
    """A block at a time, so that a long text is never copied, and a flaw slows only its block."""
    read = partial(_read_block, dialect, _word_columns(dialect, header))
    if len(span) <= _BLOCK_BYTES:
        return read(text[span.start : span.stop])
    most = text.count(b"\n", span.start) + text.count(b"\r", span.start) + 1
    numbers: defaultdict[int, Floats] = defaultdict(partial(np.empty, most))
    words: defaultdict[int, list[pl.Series]] = defaultdict(list)
    blank_rows, gappy, rows = [], set(), 0
    for block in map(read, _blocks(text, span)):
        for at, column in enumerate(block.columns):
            if isinstance(column, np.ndarray):
                numbers[at][rows : rows + len(column)] = column
            else:
                words[at].append(column)
        blank_rows.append(block.blank_rows)
        gappy |= block.gappy
        rows += len(block.blank_rows)
    columns: list[Column] = [
        pl.concat(words[at]) if at in words else numbers[at][:rows] for at in range(dialect.width)
    ]
    return Cells(columns, np.concatenate(blank_rows), gappy)


def _word_columns(dialect: CsvDialect, header: list[list[str]]) -> frozenset[int]:
    """The columns to read as text.

    Ids are, because 007 is not 7 and a float cannot hold a Kinect's 17 digits. So are numbers
    with thousands separators, until those are removed.
    """
    words = {at for at, kind in enumerate(dialect.kinds) if kind in _WORDY_KINDS}
    for row in header:
        fields = (label.field for label in map(parse_label, row[: dialect.width]))
        words |= {at for at, field in enumerate(fields) if field in _ID_FIELDS}
    return frozenset(words | dialect.too_long | dialect.grouped)


@lru_cache(maxsize=8)
def _schema(width: int, words: frozenset[int]) -> pl.Schema:
    return pl.Schema({str(at): pl.String if at in words else pl.Float64 for at in range(width)})


def _read_block(dialect: CsvDialect, words: frozenset[int], data: bytes) -> Cells:
    schema = _schema(dialect.width, words)
    series = _read_regular(data, dialect, schema)
    gappy = _gappy(series)
    if not series or any(dialect.kinds[at] is not Kind.MISSING for at in gappy):
        series = _read_irregular(data, dialect, schema).get_columns()
        gappy = _gappy(series)
    last = series[dialect.last_filled]
    return Cells(
        [each if at in words else each.to_numpy() for at, each in enumerate(series)],
        last.is_null().to_numpy() if last.has_nulls() else np.zeros(len(last), bool),
        gappy,
    )


def _gappy(columns: list[pl.Series]) -> set[int]:
    return {at for at, column in enumerate(columns) if column.null_count()}


def _blocks(text: bytes, span: range) -> Iterator[bytes]:
    """Of whole lines, and with one more line where a quoted cell holds a line break."""
    start = span.start
    while start < span.stop:
        end = text.find(b"\n", start + _BLOCK_BYTES, span.stop) + 1 or span.stop
        if text.count(b'"', start, end) % 2:
            end = text.find(b"\n", end, span.stop) + 1 or span.stop
        yield text[start:end]
        start = end


def _read_regular(data: bytes, dialect: CsvDialect, schema: pl.Schema) -> list[pl.Series]:
    """The columns, if they are so plain that polars can take them as they are. Most are."""
    try:
        return pl.read_csv(
            data,
            has_header=False,
            separator=dialect.separator,
            quote_char='"' if b'"' in data else None,
            schema=schema,
            decimal_comma=dialect.decimal_comma,
        ).get_columns()
    except pl.exceptions.PolarsError:
        return []


def _read_irregular(data: bytes, dialect: CsvDialect, schema: pl.Schema) -> pl.DataFrame:
    """The table, tidied row by row. A row that lost or gained a number is blanked, not shifted."""
    width = dialect.width
    last = max((index for index, kind in enumerate(dialect.kinds) if kind in NUMERIC), default=0)
    has_value = re.compile(r"\d|nan", re.IGNORECASE).search
    tidy = io.BytesIO()
    for _, line in text_rows(data):
        if not has_value(line):
            continue
        cells = split(line.replace(_CELL_BREAK, " "), dialect.separator)
        if len(cells) != width:
            intact = any(cells[last:][:1]) and Kind.NUMBER not in map(kind_of, cells[last + 1 :])
            kept = cells if intact else []
            cells = (kept + [""] * width)[:width]
        tidy.write(_CELL_BREAK.join(cells).encode() + b"\n")
    if not tidy.tell():
        return pl.DataFrame(schema=schema)
    return pl.read_csv(
        tidy.getvalue().replace("−".encode(), b"-"),
        has_header=False,
        separator=_CELL_BREAK,
        quote_char=None,
        schema=schema,
        decimal_comma=dialect.decimal_comma,
        ignore_errors=True,
    )


def _lines(text: bytes) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its offset."""
    offset = 0
    for chunk in io.BytesIO(text):
        for line in chunk.splitlines(keepends=True):
            if not line.isspace():
                yield offset, line.decode().rstrip("\r\n")
            offset += len(line)


def text_rows(text: bytes) -> Iterator[tuple[int, str]]:
    """The lines, joined where a quoted cell holds a line break."""
    opened = None
    for offset, line in _lines(text):
        odd = line.count('"') % 2
        if opened:
            yield from [(opened[0], f"{opened[1]} {line}")] if odd else [opened, (offset, line)]
            opened = None
        elif odd:
            opened = offset, line
        else:
            yield offset, line
    if opened:
        yield opened
