"""An open gallery file, and transactions on it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from sqlalchemy.orm import Session

from stature.errors import FileError
from stature_db import Database, StorageError
from stature_db.errors import DISK_FAILED, DISK_FULL

Transaction: TypeAlias = Session
"""What `GalleryStore.reading` and `writing` give. Only this package looks inside it."""


class GalleryError(FileError):
    """The gallery file itself is at fault, so there is no use in going on to the next recording."""

    @property
    def is_for_lack_of_space(self) -> bool:
        return self.cause in (DISK_FULL, DISK_FAILED)


class GalleryStore(AbstractContextManager["GalleryStore"]):
    """One SQLite file with people, recordings, features, models and results. Thread-safe."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        with storage_errors():
            self.database = Database(path, read_only=read_only)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with storage_errors(), self.database.reading() as session:
            yield session

    @contextmanager
    def writing(self, *, sparingly: bool = False) -> Iterator[Session]:
        """One transaction: all of it is saved, or none of it. See `Database.writing`."""
        with storage_errors(), self.database.writing(sparingly=sparingly) as session:
            yield session

    @contextmanager
    def deleting(self) -> Iterator[Session]:
        """A transaction after which the deleted rows do not linger in the write-ahead log."""
        with self.writing() as session:
            yield session
        with suppress(StorageError):  # they are deleted, and the next checkpoint does the rest
            self.database.empty_journal_if_idle()

    def close(self) -> None:
        self.database.close()

    def __exit__(self, *exception: object) -> None:
        self.close()


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise GalleryError(error.path, error.cause) from error
