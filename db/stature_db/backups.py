"""Consistent copies of a gallery that is in use."""

import glob
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from stature_db.engine import connect, create_private_file
from stature_db.errors import explained

PageReport = Callable[[int, int], None]
"""Takes the pages copied so far and their total. It stops the copy by raising."""

_PAGES_PER_STEP = 4096
_STAMP = "%Y%m%d-%H%M%S-%f"


def automatic_backup_path(gallery: Path, occasion: str) -> Path:
    return gallery.with_name(f"{gallery.name}.{datetime.now(UTC):{_STAMP}}-{occasion}.backup")


def automatic_backups(gallery: Path, made_before: datetime | None = None) -> list[Path]:
    """The copies made before migrations and restores, with any that a crash left unfinished."""
    stamp = f"{'[0-9]' * 8}-{'[0-9]' * 6}"
    found = sorted(gallery.parent.glob(f"{glob.escape(gallery.name)}.{stamp}-*.backup*"))
    newest = f"{gallery.name}.{made_before.astimezone(UTC):{_STAMP}}" if made_before else None
    return [path for path in found if newest is None or path.name < newest]


def copy_database(source: Path, target: Path, report: PageReport | None = None) -> None:
    """Write a snapshot of `source` as one file, which appears whole or not at all."""
    draft = target.with_name(f"{target.name}.part")
    with explained(target):
        draft.unlink(missing_ok=True)
        create_private_file(draft)
        try:
            with closing(connect(draft)) as copy:
                copy_into(copy, source, report)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def copy_into(target: sqlite3.Connection, source: Path, report: PageReport | None) -> None:
    """Replace the content of `target`, which may be in use, in one transaction."""

    def relay(status: int, remaining: int, total: int) -> None:
        if report and remaining:
            report(total - remaining, total)

    with closing(connect(source)) as origin:
        # Without a snapshot held open, every write by someone else would restart the copy.
        origin.execute("BEGIN")
        origin.execute("SELECT count(*) FROM sqlite_schema")
        origin.backup(target, pages=_PAGES_PER_STEP, progress=relay)
