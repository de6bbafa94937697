"""An open gallery file."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy.orm import Session

from stature_db.backups import automatic_backup_path, copy_database
from stature_db.engine import BUSY_SECONDS, connect, create_private_file, make_engine
from stature_db.errors import StorageError, explained
from stature_db.presence import mark_in_use
from stature_db.versions import CURRENT_VERSION, migrate, read_version


class Database:
    """Safe to share between threads, and to open in several processes at once.

    Opening creates a missing file, and migrates an old one after backing it up.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._reader = make_engine(path)
        self._writer = self._reader.execution_options(writes=True)
        with explained(path):
            if path.is_dir():
                raise StorageError(path, "it is a folder, not a gallery file")
            if not path.exists():
                with suppress(FileExistsError):
                    create_private_file(path)
            self._bring_up_to_date()
            with self._reader.connect() as connection:
                connection.exec_driver_sql("SELECT count(*) FROM sqlite_schema")
                self._in_use = mark_in_use(path)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A consistent view, which neither waits for writers nor holds them up."""
        with explained(self.path), Session(self._reader) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction: all of it is on the disk when the block ends, or none of it."""
        with explained(self.path), Session(self._writer) as session, session.begin():
            yield session

    def rebuild(self) -> None:
        """Rewrite the file from its live rows.

        `secure_delete` zeroes a row where it lies, but not the copies that SQLite left behind when
        it moved the row between pages. Only this removes those.
        """
        with explained(self.path), closing(connect(self.path)) as connection:
            connection.execute("VACUUM")

    def empty_journal(self) -> None:
        """Move the write-ahead log into the file, so that neither keeps a page's old content."""
        with explained(self.path), closing(connect(self.path)) as connection:
            _retry_while_busy(connection, "PRAGMA wal_checkpoint(TRUNCATE)", 0, self.path)

    def empty_journal_if_idle(self) -> None:
        """The same, unless someone is reading; then the next close or checkpoint does it."""
        with explained(self.path), closing(connect(self.path)) as connection:
            connection.execute("PRAGMA busy_timeout = 500")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._in_use.close()
        self._reader.dispose()

    def _bring_up_to_date(self) -> None:
        with closing(connect(self.path)) as connection:
            version = read_version(connection, self.path)
            _retry_while_busy(connection, "PRAGMA journal_mode = WAL", "wal", self.path)
        if 0 < version < CURRENT_VERSION:
            copy_database(self.path, automatic_backup_path(self.path, f"format-{version}"))
        if version < CURRENT_VERSION:
            migrate(self._reader)


def _retry_while_busy(
    connection: sqlite3.Connection, pragma: str, done: object, path: Path
) -> None:
    """Repeat a pragma that gives up, rather than waits, while another connection is in its way."""
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        try:
            if connection.execute(pragma).fetchone()[0] == done:
                return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        time.sleep(0.05)
    raise StorageError(path, "another program is keeping the gallery busy; close it and try again")
