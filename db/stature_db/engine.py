"""Connections to a gallery file, set up for safety."""

import os
import sqlite3
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, Engine, QueuePool, create_engine, event

BUSY_SECONDS = 30.0
"""How long to wait for another writer."""

OWNER_ONLY = 0o600


def create_private_file(path: Path) -> None:
    """Create an empty file for its owner alone. SQLite gives its side files the same mode."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, OWNER_ONLY))


def connect(path: Path) -> sqlite3.Connection:
    """Connect to an existing file. Transactions are begun explicitly."""
    # `Path.as_uri` would make the server of a Windows share a host, which SQLite refuses.
    location = quote(os.fsencode(path.absolute().as_posix().removeprefix("/")), safe="/:")
    connection = sqlite3.connect(
        f"file:///{location}?mode=rw",
        uri=True,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA synchronous = FULL")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def make_engine(path: Path) -> Engine:
    """An engine whose transactions take the write lock first if the option `writes` is set."""
    engine = create_engine(
        "sqlite://",
        creator=lambda: connect(path),
        poolclass=QueuePool,
        max_overflow=-1,
        hide_parameters=True,  # or names and coordinates would reach the log with any error
    )

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A reader that turns writer fails at once if another wrote meanwhile; a writer waits.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine
