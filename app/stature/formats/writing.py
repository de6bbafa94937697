"""Recordings and tables as CSV, for R, MATLAB, pandas and spreadsheets."""

import csv
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from stature.errors import FileError
from stature.skeleton import Recording

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet runs a cell that starts with one of these, unless an apostrophe goes first."""


def write_csv(recording: Recording, path: str | os.PathLike[str]) -> None:
    """Write one row per frame, in metres and seconds. The file reads back identically."""
    import polars as pl

    columns: dict[str, Any] = {
        "time_s": recording.times,
        "body_id": _guarded(recording.body_id),
        "layout": recording.layout.name,
    }
    for index, joint in enumerate(recording.skeleton.joints):
        for axis, values in zip("xyz", recording[joint].T, strict=True):
            columns[f"{joint}_{axis}"] = values
        if recording.confidence is not None:
            columns[f"{joint}_state"] = recording.confidence[:, index]
    with replacing(path) as draft, draft.open("wb") as stream:
        pl.DataFrame(columns).write_csv(stream)


def write_table(
    path: str | os.PathLike[str], columns: Sequence[str], rows: Iterable[Iterable[object]]
) -> None:
    """Write UTF-8 CSV with one header row. None and NaN become empty cells."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(_guarded, columns))
        writer.writerows(map(_cell, row) for row in rows)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only once it is complete.

    Raises:
        FileError: If the file cannot be written. What was at `path` is then untouched.
    """
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(8)}{target.suffix}"
    try:
        if _is_database(target):
            raise FileError(Path(path), "it is a gallery or a backup, which is never written over")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = f"it cannot be written: {error.strerror or error}".lower()
        raise FileError(Path(path), cause) from error


def unguarded(text: str) -> str:
    """Text as it was before it was made safe for spreadsheets."""
    return text[1:] if text == _guarded(text[1:]) else text


def _is_database(path: Path) -> bool:
    # Closing any handle on an open gallery would drop this process's locks on it, so its side
    # files are asked first.
    if Path(f"{path}-wal").exists() or path.name.endswith(("-wal", "-shm")):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(15) == b"SQLite format 3"


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _guarded(value)
    return None if isinstance(value, float | np.floating) and np.isnan(value) else value


def _guarded(text: str) -> str:
    return f"'{text}" if text.lstrip("'").startswith(_FORMULA_STARTS) else text
