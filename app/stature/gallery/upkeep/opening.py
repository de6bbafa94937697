"""Finding and opening a gallery."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from stature.gallery.storage.store import GalleryError, GalleryStore
from stature.gallery.upkeep.erasure import tidy_up


def default_gallery_path() -> Path:
    return user_data_path("Stature", appauthor=False) / "gallery.db"


def open_gallery(path: Path, *, create: bool = True) -> GalleryStore:
    """Open a gallery, drop the clips that have expired, and finish an interrupted erasure."""
    if not create and not path.exists():
        raise GalleryError(path, "there is no gallery here yet; enrol someone first")
    gallery = GalleryStore(path)
    # A gallery that cannot be written to can still be looked at.
    with suppress(GalleryError):
        tidy_up(gallery)
    return gallery
