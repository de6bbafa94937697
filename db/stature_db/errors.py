"""SQLite's failures, in words for the user."""

import mmap
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy.exc import DBAPIError

NOT_A_GALLERY = "it is not a Stature gallery"
DAMAGED = "it is damaged; restore it from a sound backup"
DISK_FULL = "the disk is full, so this was not saved; free some space and try again"
DISK_FAILED = "the disk failed or is full; free some space, and open the gallery again"
READ_ONLY = "the gallery or its folder is read-only, so this was not saved"

_SIGNS_OF_A_GALLERY = (b"fk_model_recordings_recording_id", b'["positions", "<f4", [')
_CAUSES = {
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; check that you may write to it and its folder",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_IOERR: DISK_FAILED,
    sqlite3.SQLITE_BUSY: "another program is keeping the gallery busy; try again when it is done",
}


class StorageError(Exception):
    """A gallery file that cannot be used as asked."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause


def not_a_gallery(path: Path) -> StorageError:
    """For a file whose first page is not a gallery's. Its other pages may show that it was one."""
    return StorageError(path, DAMAGED if holds_any(path, _SIGNS_OF_A_GALLERY) else NOT_A_GALLERY)


def holds_any(path: Path, signs: Iterable[bytes]) -> bool:
    """A search of the file's bytes, which works however damaged it is."""
    with (
        suppress(OSError, ValueError),  # an empty file cannot be mapped
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        return any(content.find(sign, 0) >= 0 for sign in signs)
    return False


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn failures of the file or the disk into `StorageError`. Faults of our own pass through."""
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        original = error.orig if isinstance(error, DBAPIError) else error
        primary_code = getattr(original, "sqlite_errorcode", 0) & 0xFF
        if primary_code == sqlite3.SQLITE_NOTADB:
            raise not_a_gallery(path) from error
        if primary_code not in _CAUSES:
            raise
        raise StorageError(path, _CAUSES[primary_code]) from error
    except OSError as error:
        raise StorageError(path, str(error.strerror or error).lower()) from error
