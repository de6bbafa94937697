"""Redraws the pictures in the README and the docs from the demo's simulated people."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from stature.gallery.upkeep.demo import open_demo
from stature.gui.application import open_main_window
from stature.gui.theme import THEME

PICTURES = Path(__file__).with_name("pictures")


def wait_until(condition):
    settled = None
    while settled is None or time.monotonic() < settled:
        QApplication.processEvents()
        time.sleep(0.005)
        settled = (settled or time.monotonic() + 0.3) if condition() else None


def main():
    with open_demo() as demo:
        window = open_main_window(demo.gallery, demo.samples)
        window.resize(1280, 720)
        workspace = window.workspace

        def save(name):
            window.grab().save(str(PICTURES / f"{name}.png"))

        def everyone_is_labelled():
            decisions = [each.decision for each in workspace.live.sightings]
            return {"match", "unknown"} == set(decisions)

        THEME.apply(dark=True)
        wait_until(everyone_is_labelled)
        [named, *_] = [each.track for each in workspace.live.sightings if each.person]
        window.pages.identify.live.stage.picked.emit(named)
        wait_until(everyone_is_labelled)
        save("identify")
        workspace.live.stop()
        THEME.apply(dark=False)
        for page in ("People", "Review"):
            window.show_page(page)
            wait_until(lambda: not workspace.jobs.running)
            if page == "People":
                window.pages.people.details.analysis.setCurrentIndex(1)
                wait_until(lambda: not workspace.jobs.running)
            save(page.lower())
        workspace.close()


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with TemporaryDirectory() as settings:
        os.environ["XDG_CONFIG_HOME"] = settings
        main()
