"""Backing a gallery up while it is in use, and going back to a backup."""

from pathlib import Path

from stature.errors import FileError
from stature.gallery.opening import open_gallery
from stature.gallery.store import Gallery, storage_errors
from stature.progress import Progress, Step, silent
from stature_db.backups import PageReport, copy_database
from stature_db.restoring import restore_database


def back_up(
    gallery: Gallery, target: Path, progress: Progress = silent, *, overwrite: bool = False
) -> None:
    """Write a snapshot of the whole gallery as one file, itself a gallery."""
    if target.exists():
        if target.samefile(gallery.path) or Path(f"{target}-wal").exists():
            raise FileError(target, "this gallery is in use, so a backup cannot take its place")
        if not overwrite:
            raise FileError(target, "it already exists; choose another name, or pass --overwrite")
    with storage_errors():
        copy_database(gallery.path, target, _reporting("Backing up", progress))


def restore(path: Path, backup: Path, progress: Progress = silent) -> Path | None:
    """Give the gallery at `path`, which may be damaged or missing, the content of a backup.

    Returns the automatic backup of what it held before, if anything.
    """
    if not backup.is_file():
        raise FileError(backup, "there is no such file")
    if path.exists() and backup.samefile(path):
        raise FileError(backup, "this is the gallery itself, not a backup of it")
    with storage_errors():
        previous = restore_database(path, backup, _reporting("Restoring", progress))
    open_gallery(path).close()
    return previous


def _reporting(label: str, progress: Progress) -> PageReport:
    return lambda done, total: progress(Step(label, done, total))
