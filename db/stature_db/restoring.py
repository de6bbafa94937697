"""Going back to a backup, without losing what the gallery held."""

import sqlite3
from contextlib import closing
from pathlib import Path

from stature_db.backups import PageReport, automatic_backup_path, copy_database, copy_into
from stature_db.engine import connect
from stature_db.errors import DAMAGED, NOT_A_GALLERY, StorageError, explained
from stature_db.versions import read_version


def restore_database(path: Path, backup: Path, report: PageReport) -> Path | None:
    """Returns where the previous content went, if there was any."""
    path = path.resolve()
    if not _sound_version(backup):
        raise StorageError(backup, NOT_A_GALLERY)
    if not path.exists():
        copy_database(backup, path, report)
        return None
    previous = automatic_backup_path(path, "before-restore")
    try:
        _sound_version(path)
    except StorageError as error:
        if error.cause != DAMAGED:
            raise
        _set_aside(path, previous)
        copy_database(backup, path, report)
    else:
        with explained(path), closing(connect(path)) as connection:
            _replace_in_use(connection, path, backup, previous, report)
    return previous


def _sound_version(path: Path) -> int:
    with explained(path), closing(connect(path)) as connection:
        version = read_version(connection, path)
        if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise StorageError(path, DAMAGED)
    return version


def _set_aside(path: Path, target: Path) -> None:
    """SQLite cannot copy a damaged file, so move it as it is."""
    with explained(path):
        for suffix in ("-wal", "-shm", ""):
            if (part := Path(f"{path}{suffix}")).exists():
                part.replace(f"{target}{suffix}")


def _replace_in_use(
    connection: sqlite3.Connection, path: Path, backup: Path, previous: Path, report: PageReport
) -> None:
    def revision() -> int:
        return int(connection.execute("PRAGMA data_version").fetchone()[0])

    copied = None
    while copied != revision():  # another program may write while the copy is made
        copied = revision()
        copy_database(path, previous, report)
    has_ids = connection.execute(
        "SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_sequence'"
    ).fetchall()
    last_ids = (
        connection.execute("SELECT seq, name FROM sqlite_sequence").fetchall() if has_ids else []
    )
    copy_into(connection, backup, report)

    # Ids that were given out since the backup must not be given out again.
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for last_id, table in last_ids:
            raised = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?"
            if not connection.execute(raised, (last_id, table)).rowcount:
                connection.execute(
                    "INSERT INTO sqlite_sequence (seq, name) VALUES (?, ?)", (last_id, table)
                )
