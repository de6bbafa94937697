"""How a table is written: its separator, its width, and which columns hold numbers."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from itertools import chain, compress, pairwise, repeat
from operator import ne
from typing import NamedTuple

from stature.errors import StatureError
from stature.formats import limits
from stature.formats.spellings import joint_name

_NUMBER = r"[-+−]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+−]?[0-9]+)?"
TRIPLE = rf"^[(\[<{{]?\s*({_NUMBER})[,; ]+({_NUMBER})[,; ]+({_NUMBER})\s*[)\]>}}]?$"
"""An x, y and z in one cell."""

NARROWEST_WIDE_TABLE = 24

_SPACES = " "
_SEPARATORS = ("\t", ";", "|", ",", _SPACES)
_SAMPLE_LINES = 9
_LONGEST_LINE = 100 * limits.MAX_COLUMNS
_LONGEST_VALUE = 100
_LONGEST_EXACT_NUMBER = 15
_ONE_DIGIT = str.maketrans("23456789", "1" * 8)

_is_number = re.compile(_NUMBER).fullmatch
_is_millions = re.compile(r"[1-9]\d{0,2}((\.\d{3}){2,}|(,\d{3}){2,})").fullmatch
_is_thousands = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}").fullmatch
_has_two_dots = re.compile(r"\.\d{3}\.").search
_has_long_whole = re.compile(rf" \d{{{_LONGEST_EXACT_NUMBER + 1}}}").search
_is_triple = re.compile(TRIPLE).match
_is_missing = re.compile(r"|-+|\?|[-+]?(nan.*|inf(inity)?|1\.#.*)|#.*|n/?a|null", re.I).fullmatch
_is_misspelt = re.compile(
    r"(?P<name>[a-zA-Z_]{1,30})-?\d+[.,]\d+"
    r"|\([\d.,]+\)|[\d.,]+(-| ?[cm]?m)"
    # A no-break space that was saved in a Windows code page arrives as U+FFFD.
    r"|-?\d{1,3}[,.\s'\ufffd]\d{3}[.,]\d+|-?\d{1,3}[\s'\ufffd]\d{3}"
).fullmatch
_BRACKETED = re.compile(r"[(\[](?:[^()\[\],]*,){2}[^()\[\],]*[)\]]")


class Kind(IntEnum):
    MISSING = auto()
    NUMBER = auto()
    TRIPLE = auto()
    TEXT = auto()


NUMERIC = (Kind.NUMBER, Kind.TRIPLE)


def kind_of(cell: str) -> Kind:
    if len(cell) > _LONGEST_VALUE:
        return Kind.TEXT
    if _is_number(cell) or _is_millions(cell):
        return Kind.NUMBER
    if _is_missing(cell):
        return Kind.MISSING
    return Kind.TRIPLE if _is_triple(cell) else Kind.TEXT


_kind_of_shape = lru_cache(maxsize=4096)(kind_of)


def kinds_of(cells: list[str]) -> list[Kind]:
    """Which digits a cell has hardly matters, so the few shapes of a table's cells are cached."""
    shapes = "\n".join(cells).translate(_ONE_DIGIT).split("\n")
    is_short = len(shapes) == len(cells) and max(map(len, shapes)) <= _LONGEST_VALUE
    return list(map(_kind_of_shape, shapes) if is_short else map(kind_of, cells))


def split(line: str, separator: str) -> list[str]:
    if separator == _SPACES:
        return line.replace('"', "").split()
    if separator == "," and '"' not in line and ("(" in line or "[" in line):
        line = _BRACKETED.sub(r'"\g<0>"', line)
    if '"' not in line or len(line) > csv.field_size_limit():
        return list(map(str.strip, line.split(separator)))
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return list(map(str.strip, cells))


@dataclass(frozen=True)
class CsvDialect:
    """A table's separator and column types, inferred from lines all over the file.

    Attributes:
        kinds: What each column mostly holds.
        sample: The cells of some typical rows.
        usual_matches: What `matches` gives for the sparsest of the first few.
    """

    separator: str
    kinds: list[Kind]
    sample: list[list[str]]
    usual_matches: int

    @property
    def width(self) -> int:
        return len(self.kinds)

    @cached_property
    def last_filled(self) -> int:
        """The last column that usually holds a value."""
        return next(at for at in reversed(range(self.width)) if self.kinds[at] is not Kind.MISSING)

    @cached_property
    def decimal_comma(self) -> bool:
        if "," not in self._sample_text:
            return False
        columns = [index for index, kind in enumerate(self.kinds) if kind is Kind.NUMBER]
        cells = (row[column] for row in self.sample for column in columns)
        numbers = "".join(cell for cell in cells if not _is_millions(cell))
        return numbers.count(",") > numbers.count(".")

    @cached_property
    def grouped(self) -> set[int]:
        """Columns with thousands separators: several marks in a cell, or not the decimal mark."""
        other = "." if self.decimal_comma else ","
        if "," not in self._sample_text and not _has_two_dots(self._sample_text):
            return set()

        def is_grouped(cells: tuple[str, ...]) -> bool:
            marked = [cell for cell in cells if "." in cell or "," in cell]
            if any(map(_is_millions, marked)):
                return True
            return bool(marked) and all(other in cell and _is_thousands(cell) for cell in marked)

        return {at for at, cells in enumerate(zip(*self.sample, strict=True)) if is_grouped(cells)}

    @property
    def too_long(self) -> set[int]:
        """Columns with whole numbers that a float cannot hold."""
        if not _has_long_whole(self._sample_text):
            return set()
        return {
            at
            for row in self.sample
            for at, cell in enumerate(row)
            if len(cell) > _LONGEST_EXACT_NUMBER and cell.isdigit()
        }

    def matches(self, cells: list[str]) -> int:
        """How many cells hold the numbers that their columns should; none, if more hold words."""
        return _matches(kinds_of(cells), self.kinds)

    @cached_property
    def _sample_text(self) -> str:
        return " ".join(["", *map(" ".join, self.sample)])


def find_dialect(text: bytes) -> CsvDialect:
    """Infer the dialect. The separator is the one that yields the most numbers."""
    for count in (_SAMPLE_LINES, 50 * _SAMPLE_LINES):
        lines = _sample_lines(text, count)
        separators = [mark for mark in _SEPARATORS if any(mark in line for line in lines)]
        tallies = [_classify(lines, separator) for separator in separators]
        numbers = [sum(row.numbers for row in _numeric(rows)) for rows in tallies]
        if any(numbers):
            best = numbers.index(max(numbers))
            separator, rows = separators[best], _numeric(tallies[best])
            widths = {len(row.cells) for row in rows}
            if len(widths) > 1 and max(widths) >= NARROWEST_WIDE_TABLE:
                rows += _numeric(_classify(_sample_lines(text, 10 * _SAMPLE_LINES), separator))
            _check_spelling(tallies[best])
            return _describe(separator, rows)
    raise StatureError("it holds no table of numbers")


class _Row(NamedTuple):
    numbers: int
    cells: list[str]
    kinds: list[Kind]


def _classify(lines: list[str], separator: str) -> list[_Row]:
    rows = []
    for line in lines:
        cells = split(line, separator)
        limits.check_count(len(cells), limits.MAX_COLUMNS, "columns")
        kinds = kinds_of(cells)
        rows.append(_Row(kinds.count(Kind.NUMBER) + 3 * kinds.count(Kind.TRIPLE), cells, kinds))
    return rows


def _numeric(rows: list[_Row]) -> list[_Row]:
    return [row for row in rows if row.numbers >= 3 and len(row.cells) > 1]


def _describe(separator: str, rows: list[_Row]) -> CsvDialect:
    _check_decimal_commas(separator, rows)
    widths = Counter(len(cells) for _, cells, _ in rows)
    width = max(widths, key=lambda width: widths[width] * width)
    if width >= NARROWEST_WIDE_TABLE:
        # Where rows skip the joints that were not seen, only the fullest say which is which.
        fuller = (w for w in widths if width + 2 < w < 1.9 * width and widths[w] > len(rows) / 30)
        width = max(fuller, default=width)
    rows = [row for row in rows if len(row.cells) == width]
    kinds = list(map(_usual_kind, zip(*(row.kinds for row in rows), strict=True)))
    usual_matches = min(_matches(row.kinds, kinds) for row in rows[:3])
    return CsvDialect(separator, kinds, [row.cells for row in rows], usual_matches)


def _matches(found: list[Kind], usual: list[Kind]) -> int:
    found = list(compress(found, map(NUMERIC.__contains__, usual)))
    numbers = sum(map(found.count, NUMERIC))
    return numbers if numbers > found.count(Kind.TEXT) else 0


@lru_cache(maxsize=64)
def _usual_kind(column: tuple[Kind, ...]) -> Kind:
    if set(column) == {Kind.MISSING}:
        return Kind.MISSING
    return max((Kind.NUMBER, Kind.TRIPLE, Kind.TEXT), key=column.count)


def check_spelling_throughout(text: bytes, dialect: CsvDialect) -> None:
    """For a table with many gaps, which the few lines that gave its dialect may not explain."""
    lines = _sample_lines(text, 20 * _SAMPLE_LINES)
    _check_spelling(_classify(lines, dialect.separator), share=0.01)


def _check_spelling(rows: list[_Row], share: float = 0.05) -> None:
    """Refuse numbers that would otherwise pass for missing values."""
    cells = chain.from_iterable(row.cells for row in rows)
    kinds = chain.from_iterable(row.kinds for row in rows)
    others = compress(cells, map(ne, kinds, repeat(Kind.NUMBER)))
    misspelt = list(filter(None, map(_is_misspelt, others)))
    for match in misspelt:
        if match["name"] and joint_name(match["name"]):
            raise StatureError(f"its joint names are glued to its numbers, as in {match[0]}")
    odd = [match[0] for match in misspelt if not match["name"]]
    if len(odd) > share * sum(len(row.cells) for row in rows):
        raise StatureError(f"it writes numbers such as {odd[0]}; save them as plain numbers")


def _check_decimal_commas(separator: str, rows: list[_Row]) -> None:
    """Refuse commas as both separator and decimal mark: metres split into one digit and many."""
    if separator != ",":
        return
    count, cells, _ = max(rows, key=lambda row: len("".join(row.cells)))
    halves = [
        f"{whole},{part}"
        for whole, part in pairwise(cells)
        if part[2:].isdigit() and len(whole.lstrip("-")) == 1 and whole[-1].isdigit()
    ]
    if len(halves) >= 0.3 * count and len(halves) >= 3:
        raise StatureError(
            f"it uses commas both between columns and as decimal marks, as in {halves[-1]}; "
            "export it again with decimal points or with semicolons"
        )


def _sample_lines(text: bytes, count: int) -> list[str]:
    """Lines at even distances through the text, since its start may show no body."""
    starts = {
        text.rfind(b"\n", 0, len(text) * (2 * n + 1) // (2 * count)) + 1 for n in range(count)
    }
    lines = []
    for start in sorted(starts):
        end = text.find(b"\n", start)
        line = text[start : min(len(text) if end < 0 else end, start + _LONGEST_LINE)]
        lines += [part.decode(errors="replace") for part in line.splitlines()[:1]]
    return lines
