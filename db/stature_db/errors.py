"""SQLite's failures, in words for the user."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

NOT_A_GALLERY = "it is not a Stature gallery"
DAMAGED = "it is damaged; restore it from a sound backup"

_CAUSES = {
    sqlite3.SQLITE_NOTADB: NOT_A_GALLERY,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; check that you may write to it and its folder",
    sqlite3.SQLITE_READONLY: "the gallery or its folder is read-only, so this was not saved",
    sqlite3.SQLITE_FULL: "the disk is full, so this was not saved; free some space and try again",
    sqlite3.SQLITE_IOERR: "the disk failed or is full; free some space, and open the gallery again",
    sqlite3.SQLITE_BUSY: "another program is keeping the gallery busy; try again when it is done",
}


class StorageError(Exception):
    """A gallery file that cannot be used as asked."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn failures of the file or the disk into `StorageError`. Faults of our own pass through."""
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        original = error.orig if isinstance(error, DBAPIError) else error
        primary_code = getattr(original, "sqlite_errorcode", 0) & 0xFF
        if primary_code not in _CAUSES:
            raise
        raise StorageError(path, _CAUSES[primary_code]) from error
    except OSError as error:
        raise StorageError(path, str(error.strerror or error).lower()) from error
