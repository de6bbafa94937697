"""Each action in the window: how long it takes, and the longest that the window stands still.

python -m tests.benchmarks.speed.window GALLERY WALKS
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from sqlalchemy import func, insert, select

from stature.formats import find_files, write_csv
from stature.gallery import open_gallery
from stature.gui.application import open_main_window
from stature.skeleton.simulation import Walker
from stature.tuning import keep_freed_memory, quick_imports
from stature_db.tables import CandidateRow, ResultRow

RESULTS = 100_000


class Stopwatch:
    """A timer that fires every millisecond shows how long the window's thread is ever busy."""

    def __init__(self):
        self.window = None

    def time(self, title, action, done=lambda: True):
        loop, beats = QEventLoop(), [time.perf_counter()]

        def beat():
            beats.append(time.perf_counter())
            if len(beats) > 4 and not self.window.workspace.jobs.running and done():
                loop.quit()

        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        QTimer.singleShot(0, lambda: (action(), timer.start()))
        loop.exec()
        timer.stop()
        took, stall = 1000 * (beats[-1] - beats[0]), 1000 * np.diff(beats).max()
        print(f"{title:44} {took:8.0f} ms, longest stall {stall:4.0f} ms", flush=True)


def multiply_results(gallery):
    """Copies of the newest result, to fill the Review page."""
    with gallery.writing() as session:
        connection = session.connection()
        newest = session.scalar(select(func.max(ResultRow.id)))
        result = connection.execute(select(ResultRow).filter_by(id=newest)).mappings().one()
        ranks = (
            connection.execute(select(CandidateRow).filter_by(result_id=newest)).mappings().all()
        )
        ids = range(newest + 1, newest + RESULTS)
        connection.execute(
            insert(ResultRow),
            [{**result, "id": key, "probe_id": None, "token": None} for key in ids],
        )
        for rank in ranks:
            connection.execute(insert(CandidateRow), [{**rank, "result_id": key} for key in ids])


def peak_megabytes():
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def main(path, walks, scratch):
    watch, gallery = Stopwatch(), open_gallery(path)
    files = find_files([min(each for each in walks.iterdir() if each.is_dir())])
    newcomer = [scratch / "Newcomer" / f"{take}.csv" for take in (1, 2)]
    for take, file in enumerate(newcomer):
        write_csv(Walker.numbered(9999).walk(take, layout=files[0].read()[0].layout), file)

    keep_freed_memory()
    with quick_imports(qt=True):  # as the command does
        pass
    watch.window = window = open_main_window(gallery)
    opened = time.monotonic()
    watch.time("the first second", lambda: None, lambda: time.monotonic() > opened + 1)
    watch.time("open the gallery", lambda: window.open_gallery(path))
    pages = window.pages
    for turn in ("first", "again"):
        for name in ("People", "Models", "Review", "Enrol", "Identify"):
            watch.time(f"go to {name}, {turn}", lambda name=name: window.show_page(name))

    watch.time("identify one file", lambda: pages.identify.take_files([files[0].path]))
    window.show_page("Enrol")
    watch.time("drop a file to enrol", lambda: pages.enrol.take_files(newcomer[:1]))
    pages.enrol.files.identity.name.setText("Newcomer")

    def enrol_and_identify():
        pages.enrol.files.enrol_button.click()
        window.workspace.gallery_changed.connect(
            lambda: pages.identify.take_files(newcomer[1:]), Qt.ConnectionType.SingleShotConnection
        )

    named = pages.identify.files.candidates
    watch.time(
        "enrol a new person and recognise them",
        enrol_and_identify,
        lambda: named.candidates[0].person.name == "Newcomer",
    )

    watch.time("go to People, after a change", lambda: window.show_page("People"))
    watch.time("search for a person", lambda: pages.people.search.setText("07"))
    watch.time("clear the search", pages.people.search.clear)
    analysis = pages.people.details.analysis
    for index in range(1, analysis.count()):
        watch.time(
            f"show {analysis.tabText(index)}", lambda index=index: analysis.setCurrentIndex(index)
        )
    watch.time("switch the theme", window.sidebar.theme_button.click)

    watch.time("go to Models, after a change", lambda: window.show_page("Models"))
    watch.time("open knn", pages.models.cards["knn"].click)
    watch.time("train knn", pages.models.panels["knn"].train_button.click)
    pages.models.view.switch_to(1)
    watch.time("compare signature and knn", pages.models.comparison.compare_button.click)
    print(f"{'peak memory':44} {peak_megabytes():8.0f} MB")

    multiply_results(window.workspace.gallery)
    watch.time("notice another program's changes", window.workspace.refresh)
    watch.time(f"go to Review with {RESULTS:,} results", lambda: window.show_page("Review"))
    review = pages.review
    watch.time(
        "scroll to the middle", lambda: review.table.verticalScrollBar().setValue(RESULTS // 2)
    )
    watch.time("mark a result", review.stranger_button.click)
    review.filters.review.setCurrentIndex(1)
    watch.time("filter the results", review.filters.changed.emit)
    window.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
