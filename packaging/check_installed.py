"""Open the demo from an installed copy of Stature, and wait until someone is recognised.

    python check_installed.py FOLDER

FOLDER is where the copy was installed. Nothing may be loaded from anywhere else. The example
plug-in must be installed too.
"""

import os
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

import stature
import stature_db
import stature_resources
from stature.gallery.upkeep.demo import open_demo
from stature.gui.application import open_main_window

PATIENCE_SECONDS = 60


def main(folder: Path) -> None:
    for package in (stature, stature_db, stature_resources):
        if not Path(package.__path__[0]).resolve().is_relative_to(folder.resolve()):
            sys.exit(f"{package.__name__} was loaded from {package.__path__[0]}")
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with open_demo() as demo:
        window = open_main_window(demo.gallery, demo.samples)
        live, deadline = window.workspace.live, time.monotonic() + PATIENCE_SECONDS
        while not any(each.person for each in live.sightings) and time.monotonic() < deadline:
            QApplication.processEvents()
            time.sleep(0.01)
        names = [each.person.name for each in live.sightings if each.person]
        window.show_page("Models")
        has_plugin = "centroid" in window.pages.models.cards
        window.workspace.close()
    if not names or QApplication.windowIcon().pixmap(32).isNull():
        sys.exit("The installed demo lacks its icon, or recognised nobody.")
    if not has_plugin:
        sys.exit("The example plug-in has no card in the window.")
    print(f"The installed demo recognised {names[0]}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
