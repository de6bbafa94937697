"""Excel workbooks, whose sheets are then read like any other table."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta

from python_calamine import CalamineError, CalamineWorkbook

from stature.errors import StatureError
from stature.formats import limits
from stature.formats.archives import open_zip

_USED_RANGE = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')


def sheets_as_text(content: bytes) -> Iterator[bytes]:
    """Each sheet as tab-separated text."""
    _check_size(content)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in workbook.sheet_names:
            text = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.iter_rows() if sheet.height else ()
            csv.writer(text, delimiter="\t").writerows(map(_cell, row) for row in rows)
            yield text.detach().getvalue()
    except CalamineError as error:
        raise StatureError("the workbook is damaged or cut short") from error


def _check_size(content: bytes) -> None:
    with open_zip(io.BytesIO(content), "workbook") as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise StatureError("it is a zip archive; unpack it, or open it on its own as a .zip")
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check_size(unpacked, limits.MAX_FILE_BYTES, "unpacks to")
        # A sheet is held as a full grid, so one stray cell in a far corner could exhaust memory.
        for name in archive.namelist():
            with archive.open(name) as part:
                if corner := _USED_RANGE.search(part.read(4096)):
                    letters = enumerate(reversed(corner[1]))
                    columns = sum((letter - ord("@")) * 26**place for place, letter in letters)
                    limits.check_count(columns * int(corner[2]), limits.MAX_SHEET_CELLS, "cells")


def _cell(value: object) -> object:
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, datetime | time):
        return value.isoformat(timespec="microseconds")
    return int(value) if isinstance(value, float) and value.is_integer() else value
