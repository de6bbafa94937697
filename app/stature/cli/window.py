"""Opening the window. Qt is imported only when it is about to be used."""

from pathlib import Path

from stature.cli.console import has_console
from stature.errors import StatureError
from stature.gallery import (
    GalleryError,
    GalleryStore,
    Location,
    default_gallery_path,
    locate,
    open_gallery,
)
from stature.gui.system import check_qt_libraries, has_display
from stature.tuning import quick_imports


def chosen_gallery(db: str | None) -> Location:
    return locate(db) if db else default_gallery_path()


def open_window(path: Location) -> None:
    try:
        gallery = open_gallery(path)
    except GalleryError as error:
        # Whoever opens the default gallery may have clicked an icon, and sees no terminal.
        # Where there is none at all, every failure gets a box anyway.
        if path == default_gallery_path() and has_display() and has_console():
            check_qt_libraries()
            from stature.gui.application import show_failure

            show_failure(str(error))
        raise
    with gallery:
        show_gallery(gallery)


def show_gallery(gallery: GalleryStore, samples: Path | None = None) -> None:
    if not has_display():
        raise StatureError(
            "there is no display for the window; stature --help lists what works without one"
        )
    check_qt_libraries()
    with quick_imports(qt=True):
        from stature.gui.application import run_window

    run_window(gallery, samples)
