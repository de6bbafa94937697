"""Consistent copies of a gallery that is in use."""

import glob
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from stature_db.engine import connect, create_private_file
from stature_db.errors import explained

PageReport = Callable[[int, int], None]
"""Takes the pages copied so far and their total. It stops the copy by raising."""

_PAGES_PER_STEP = 4096


def automatic_backup_path(gallery: Path, occasion: str) -> Path:
    stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
    return gallery.with_name(f"{gallery.name}.{stamp}-{occasion}.backup")


def automatic_backups(gallery: Path) -> list[Path]:
    """The copies made before migrations and restores, with any that a crash left unfinished."""
    return sorted(gallery.parent.glob(f"{glob.escape(gallery.name)}.????????-??????-*.backup*"))


def copy_database(source: Path, target: Path, report: PageReport | None = None) -> None:
    """Write a snapshot of `source` as one file, which appears whole or not at all."""
    draft = target.with_name(f"{target.name}.part")
    with explained(target):
        draft.unlink(missing_ok=True)
        create_private_file(draft)
        try:
            overwrite_database(source, draft, report)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def overwrite_database(source: Path, target: Path, report: PageReport | None = None) -> None:
    """Replace the content of `target`, which may be in use, in one transaction."""

    def relay(status: int, remaining: int, total: int) -> None:
        if report and remaining:
            report(total - remaining, total)

    with explained(target), closing(connect(source)) as origin, closing(connect(target)) as copy:
        # Without a snapshot held open, every write by someone else would restart the copy.
        origin.execute("BEGIN")
        origin.execute("SELECT count(*) FROM sqlite_schema")
        origin.backup(copy, pages=_PAGES_PER_STEP, progress=relay)
