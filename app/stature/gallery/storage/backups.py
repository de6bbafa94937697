"""Copying the whole file, and replacing its content with a copy's."""

from pathlib import Path

from stature.gallery.storage.store import storage_errors
from stature.progress import Progress, Step
from stature_db.backups import PageReport, copy_database
from stature_db.restoring import restore_database


def copy_gallery(path: Path, target: Path, progress: Progress) -> None:
    with storage_errors():
        copy_database(path, target, _reporting("Backing up", progress))


def replace_gallery(path: Path, backup: Path, progress: Progress) -> Path | None:
    """Returns the automatic backup of what it held before, if anything."""
    with storage_errors():
        return restore_database(path, backup, _reporting("Restoring", progress))


def _reporting(label: str, progress: Progress) -> PageReport:
    return lambda done, total: progress(Step(label, done, total))
