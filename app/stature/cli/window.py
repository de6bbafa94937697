"""The two ways to open the window. Qt is imported only when it is about to be used."""

from pathlib import Path

from stature.cli import options
from stature.errors import StatureError
from stature.gallery import GalleryError, default_gallery_path, open_gallery
from stature.gallery.demo import open_demo
from stature.gui.system import check_qt_libraries, has_display


def open_window(path: Path) -> None:
    try:
        gallery = open_gallery(path)
    except GalleryError as error:
        if path == default_gallery_path() and has_display():
            check_qt_libraries()
            from stature.gui.application import show_failure

            show_failure(str(error))
        raise
    with gallery:
        if not has_display():
            raise StatureError(
                "there is no display for the window; stature --help lists what works without one"
            )
        check_qt_libraries()
        from stature.gui.application import run_window

        run_window(gallery)


def demo(as_json: options.Json = False) -> None:
    """Try Stature on a throwaway gallery of simulated people."""
    check_qt_libraries()
    from stature.gui.application import run_window

    with open_demo() as opened:
        run_window(opened.gallery, opened.samples)
