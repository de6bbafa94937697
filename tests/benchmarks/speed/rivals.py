"""Stature beside what a lab would otherwise run. Both sides are whole processes, taken in turn."""

import statistics
import sys
from itertools import count
from pathlib import Path

from tests.benchmarks.speed.commands import STATURE, seconds_for

PYTHON = [sys.executable, "-c"]

READ_WITH_PANDAS = """
import pathlib, sys, pandas
for path in pathlib.Path(sys.argv[1]).glob("*/*.txt"):
    pandas.read_csv(path, sep=";", header=None)
"""

# Each window ends its process at the first idle moment after it is shown, without cleaning up.
EMPTY_WINDOW = """
import os, pyqtgraph
from PySide6 import QtCore, QtWidgets
application = QtWidgets.QApplication()
window = QtWidgets.QMainWindow()
window.setCentralWidget(pyqtgraph.PlotWidget())
window.resize(1280, 760)
window.show()
QtCore.QTimer.singleShot(0, lambda: window.grab() and os._exit(0))
application.exec()
"""

STATURE_WINDOW = """
import os
from PySide6 import QtCore, QtWidgets
from stature.cli import main

def run(run_as_usual=QtWidgets.QApplication.exec):
    [window] = [each for each in QtWidgets.QApplication.topLevelWidgets() if each.isVisible()]
    timer = QtCore.QTimer(window)
    timer.timeout.connect(lambda: window.workspace.jobs.running or window.grab() and os._exit(0))
    timer.start(1)
    run_as_usual()

QtWidgets.QApplication.exec = run
main()
"""


def side_by_side(title, ours, theirs, runs):
    """`ours` makes a command, so that each run can have a gallery of its own."""
    times = [(seconds_for(*ours()), seconds_for(*theirs)) for _ in range(runs)]
    our_time, their_time = map(statistics.median, zip(*times, strict=True))
    print(f"{title:52} {our_time:6.2f} s against {their_time:6.2f} s", end="")
    print(f": {our_time / their_time:.2f} times as long", flush=True)


def compare_all(kgbd, scratch):
    galleries = (scratch / f"{number}.db" for number in count())
    gallery = ["--db", scratch / "0.db"]
    side_by_side(
        "enroll all of KGBD, against pandas.read_csv",
        lambda: [*STATURE, "--db", next(galleries), "enroll", kgbd],
        [*PYTHON, READ_WITH_PANDAS, kgbd],
        runs=3,
    )
    side_by_side(
        "start the window, against an empty one with a plot",
        lambda: [*PYTHON, STATURE_WINDOW, *gallery],
        [*PYTHON, EMPTY_WINDOW],
        runs=7,
    )
    side_by_side(
        "identify one file, against importing TensorFlow",
        lambda: [*STATURE, *gallery, "identify", kgbd / "Person001/1.txt"],
        [*PYTHON, "import tensorflow"],
        runs=7,
    )
    side_by_side(
        "evaluate kgbd-160, against plain pandas and Keras",
        lambda: [*STATURE, "evaluate", kgbd, "--protocol", "kgbd-160"],
        [sys.executable, Path(__file__).with_name("plain_keras.py"), kgbd],
        runs=1,
    )
