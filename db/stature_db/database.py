"""An open gallery file."""

import secrets
import sqlite3
import stat
import struct
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import Engine
from sqlalchemy.orm import Session

from stature_db import engine
from stature_db.backups import automatic_backup_path, copy_database
from stature_db.claims import Claim, is_claimed
from stature_db.errors import DAMAGED, READ_ONLY, StorageError, explained
from stature_db.presence import mark_in_use
from stature_db.scrubbing import scrub
from stature_db.versions import CURRENT_VERSION, migrate, read_version

_BUSY = "another program is keeping the gallery busy; close it and try again"


class Database:
    """Safe to share between threads, and to open in several processes at once.

    Opening creates a missing file, and migrates an old one after backing it up. A file that may
    not be written to can still be read, and one opened `read_only` is never changed.
    """

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        self.real_path = path.resolve()
        """Where the file is, if `path` is a link. Its side files and backups lie there."""
        self._claim: Claim | None = None
        self._claiming = threading.Lock()
        with explained(path), ExitStack() as held:
            if path.is_dir():
                raise StorageError(path, "it is a folder, not a gallery file")
            if not path.exists():
                with suppress(FileExistsError):
                    engine.create_private_file(self.real_path)
            self.is_writable = not read_only and engine.is_writable(path)
            self._engine = self._open_to_write() if self.is_writable else self._open_to_read(held)
            held.callback(self._engine.dispose)
            with self._engine.connect() as connection:
                connection.exec_driver_sql("SELECT count(*) FROM sqlite_schema")
                if self.is_writable:
                    held.enter_context(mark_in_use(self.real_path))
            self._held = held.pop_all()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A consistent view, which neither waits for writers nor holds them up."""
        with explained(self.path), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self, *, sparingly: bool = False) -> Iterator[Session]:
        """One transaction: all of it is on the disk when the block ends, or none of it.

        Args:
            sparingly: Leave deleted pages for `scrub` to zero, which needs no room in the log.
        """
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
                    if not Path(f"{self.real_path}-wal").stat().st_size:
                        return self._scrub_locked(connection)
        raise StorageError(self.path, _BUSY)

    def empty_journal_if_idle(self) -> None:
        """Move the write-ahead log into the file, unless someone is reading it."""
        with explained(self.path), closing(engine.connect(self.path)) as connection:
            connection.execute("PRAGMA busy_timeout = 500")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def claim(self) -> str:
        """A token by which other programs can tell that this one still has the file open."""
        with self._claiming, explained(self.path):
            self._claim = self._claim or Claim(self.real_path)
            return self._claim.token

    def is_claimed_by_another(self, token: str | None) -> bool:
        is_ours = self._claim is not None and token == self._claim.token
        return token is not None and not is_ours and is_claimed(self.real_path, token)

    def close(self) -> None:
        if self._claim:
            self._claim.release()
        self._claim = None
        self._held.close()
        self._engine.dispose()

    def _scrub_locked(self, connection: sqlite3.Connection) -> None:
        roots = connection.execute("SELECT rootpage FROM sqlite_schema WHERE rootpage > 0")
        try:
            with self.real_path.open("r+b", buffering=0) as file:
                scrub(file, [root for (root,) in roots])
        except (ValueError, struct.error) as error:
            raise StorageError(self.path, DAMAGED) from error

    def _open_to_write(self) -> Engine:
        _unlock_side_files(self.real_path)
        opened = engine.make_engine(lambda: engine.connect(self.path))
        with closing(engine.connect(self.path)) as connection:
            version = read_version(connection, self.path)
            _retry_while_busy(connection, "PRAGMA journal_mode = WAL", "wal", self.path)
        if 0 < version < CURRENT_VERSION:
            copy_database(self.path, automatic_backup_path(self.real_path, f"format-{version}"))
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
