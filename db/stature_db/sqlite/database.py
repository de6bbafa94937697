"""An open gallery file."""

import secrets
import sqlite3
import stat
import struct
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, Engine
from sqlalchemy.orm import Session

from stature_db.database import Database, Report
from stature_db.errors import DAMAGED, MISSING, READ_ONLY, StorageError
from stature_db.sqlite import engine
from stature_db.sqlite.backups import automatic_backup_path, copy_database
from stature_db.sqlite.errors import explained
from stature_db.sqlite.presence import mark_in_use
from stature_db.sqlite.scrubbing import scrub
from stature_db.sqlite.sequences import last_ids, skip_ids
from stature_db.sqlite.versions import migrate, read_version
from stature_db.versions import CURRENT_VERSION

_BUSY = "another program is keeping the gallery busy; close it and try again"


class FileDatabase(Database):
    """Opening migrates an old file after backing it up.

    A file that is read-only can still be read, and one opened `read_only` stays as it is.
    """

    def __init__(self, path: Path, *, create: bool = True, read_only: bool = False) -> None:
        super().__init__()
        self.location = self.path = path
        self.home = path.resolve()  # if `path` is a link, its side files and backups lie there
        with explained(path), ExitStack() as held:
            if path.is_dir():
                raise StorageError(path, "it is a folder, not a gallery file")
            if not path.exists():
                if not create:
                    raise StorageError(path, MISSING)
                with suppress(FileExistsError):
                    engine.create_private_file(self.home)
            self.is_writable = self.may_change = not read_only and engine.is_writable(path)
            self._engine = self._open_to_write() if self.is_writable else self._open_to_read(held)
            held.callback(self._engine.dispose)
            with self._engine.connect() as connection:
                connection.exec_driver_sql("SELECT count(*) FROM sqlite_schema")
                if self.is_writable:
                    held.enter_context(mark_in_use(self.home))
            self._held = held.pop_all()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with explained(self.path), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self, *, sparingly: bool = False, logs_only: bool = False) -> Iterator[Session]:
        if not self.is_writable:
            raise StorageError(self.path, READ_ONLY)
        writer = self._engine.execution_options(writes=True)
        with explained(self.path), writer.connect() as connection:
            cursor = connection.connection.cursor()
            if sparingly:
                cursor.execute("PRAGMA secure_delete = FAST")
            try:
                with Session(connection) as session, session.begin():
                    yield session
            finally:
                if sparingly:
                    connection.invalidate()

    def scrub(self) -> None:
        """Leave nothing of deleted rows in the file or its log.

        Write something afterward, so that other connections drop the pages that they have cached.
        """
        deadline = time.monotonic() + engine.BUSY_SECONDS
        with explained(self.path), closing(engine.connect(self.path)) as connection:
            while time.monotonic() < deadline:
                _retry_while_busy(connection, "PRAGMA wal_checkpoint(TRUNCATE)", 0, self.path)
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    if not Path(f"{self.home}-wal").stat().st_size:
                        return self._scrub_locked(connection)
        raise StorageError(self.path, _BUSY)

    def empty_journal_if_idle(self) -> None:
        """Move the write-ahead log into the file, unless someone is reading it."""
        with explained(self.path), closing(engine.connect(self.path)) as connection:
            connection.execute("PRAGMA busy_timeout = 500")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def copy_to(self, target: Path, report: Report) -> None:
        copy_database(self.path, target, report)

    def last_ids(self, connection: Connection) -> dict[str, int]:
        return last_ids(connection.connection.cursor())

    def skip_ids(self, connection: Connection, last_ids: Mapping[str, int]) -> None:
        skip_ids(connection.connection.cursor(), last_ids)

    def close(self) -> None:
        super().close()
        self._held.close()
        self._engine.dispose()

    def _scrub_locked(self, connection: sqlite3.Connection) -> None:
        roots = connection.execute("SELECT rootpage FROM sqlite_schema WHERE rootpage > 0")
        try:
            with self.home.open("r+b", buffering=0) as file:
                scrub(file, [root for (root,) in roots])
        except (ValueError, struct.error) as error:
            raise StorageError(self.path, DAMAGED) from error

    def _open_to_write(self) -> Engine:
        _unlock_side_files(self.home)
        opened = engine.make_engine(lambda: engine.connect(self.path))
        with closing(engine.connect(self.path)) as connection:
            version = read_version(connection, self.path)
            _retry_while_busy(connection, "PRAGMA journal_mode = WAL", "wal", self.path)
        if 0 < version < CURRENT_VERSION:
            copy_database(self.path, automatic_backup_path(self.home, f"format-{version}"))
        if version < CURRENT_VERSION:
            migrate(opened)
        return opened

    def _open_to_read(self, held: ExitStack) -> Engine:
        """Each transaction connects afresh, since the file's owner may be writing to it."""
        with closing(engine.connect(self.path)) as connection:
            if read_version(connection, self.path) == CURRENT_VERSION:
                return engine.make_engine(lambda: engine.connect(self.path), pooled=False)
            # An older format is migrated in memory.
            uri = f"file:{secrets.token_hex(8)}?mode=memory&cache=shared"
            connection.backup(held.enter_context(closing(engine.connect_to_uri(uri))))
        opened = engine.make_engine(partial(engine.connect_to_uri, uri))
        migrate(opened)
        return opened


def _unlock_side_files(path: Path) -> None:
    """SQLite gives them the file's mode, so any made while it was read-only would block writing."""
    for part in (Path(f"{path}-wal"), Path(f"{path}-shm")):
        with suppress(OSError):
            if not part.stat().st_mode & stat.S_IWUSR:
                part.chmod(stat.S_IMODE(path.stat().st_mode))


def _retry_while_busy(
    connection: sqlite3.Connection, pragma: str, done: object, path: Path
) -> None:
    """Repeat a pragma that gives up, rather than waits, while another connection is in its way."""
    deadline = time.monotonic() + engine.BUSY_SECONDS
    while time.monotonic() < deadline:
        try:
            if connection.execute(pragma).fetchone()[0] == done:
                return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        time.sleep(0.05)
    raise StorageError(path, _BUSY)
