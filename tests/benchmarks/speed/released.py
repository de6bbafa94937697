"""This checkout beside the released commit, which is taken from the clone's history."""

import io
import os
import re
import sqlite3
import statistics
import subprocess
import sys
import tarfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.speed.commands import STATURE

RELEASED = "48f4473"
ROOT = Path(__file__).parents[3]
RECOGNISED = re.compile(r"enrol a new person and recognise them +(\d+) ms")
MISFILE = "UPDATE recordings SET person_id = person_id + 1 WHERE id % 499 = 7 AND id < 9900"


@dataclass
class Checkout:
    source: Path
    scratch: Path

    @property
    def setting(self):
        packages = os.pathsep.join(str(self.source / part) for part in ("app", "db", "resources"))
        variables = os.environ | {"PYTHONPATH": packages, "OPENBLAS_NUM_THREADS": "1"}
        return {"cwd": self.source, "env": variables}

    def seconds_for(self, gallery, *arguments):
        command = [*STATURE, "--db", self.scratch / gallery, *arguments]
        for folder in (each for each in arguments if isinstance(each, Path)):
            for file in folder.glob("*/*"):
                file.read_bytes()
        os.sync()
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, **self.setting)
        return time.perf_counter() - start

    def seconds_to_recognise(self, gallery, walks):
        """From its own benchmark of the window, which is stopped once it has got that far."""
        script = [sys.executable, "-m", "tests.benchmarks.speed.window", self.scratch / gallery]
        os.sync()
        with subprocess.Popen([*script, walks], stdout=subprocess.PIPE, **self.setting) as window:
            found = next(filter(None, (RECOGNISED.match(line.decode()) for line in window.stdout)))
            window.kill()
        return int(found[1]) / 1000


def compare_all(kgbd, many_walks, scratch):
    archive = subprocess.check_output(["git", "archive", RELEASED], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(scratch / "source", filter="data")
    sides = [Checkout(ROOT, scratch / "ours"), Checkout(scratch / "source", scratch / "released")]
    for side in sides:
        side.scratch.mkdir()
        subprocess.run([sys.executable, "-m", "compileall", "-q", "app", "db"], **side.setting)

    # The side that goes first must not fetch the libraries from the disk for both.
    subprocess.run([sys.executable, "-c", "import polars, sklearn.svm"], check=True)

    def show(title, work, *arguments, runs=1):
        """`{}` in an argument is the number of the run."""
        times = [
            [work(side, *(_numbered(each, run) for each in arguments)) for side in sides]
            for run in range(runs)
        ]
        ours, theirs = map(statistics.median, zip(*times, strict=True))
        print(f"{title:36} {ours:6.2f} s against {theirs:6.2f} s", end="")
        print(f": {theirs / ours:.2f} times as fast", flush=True)

    run, last = Checkout.seconds_for, max(many_walks.iterdir()).name
    show("KGBD: enroll", run, "kgbd-{}.db", "enroll", kgbd, runs=3)
    show("KGBD: train svm-fcm", run, "kgbd-{}.db", "train", "--method", "svm-fcm", runs=3)
    show("2,000 people: enroll", run, "large.db", "enroll", many_walks)
    show("2,000 people: check", run, "large.db", "check", runs=3)
    show("2,000 people: save to recognised", Checkout.seconds_to_recognise, "large.db", many_walks)
    show("2,000 people: erase", run, "large.db", "erase", last, "--yes")
    show("2,000 people: evaluate", run, "large.db", "evaluate", many_walks)
    for side in sides:
        with closing(sqlite3.connect(side.scratch / "large.db")) as gallery, gallery:
            gallery.execute(MISFILE)
    show("2,000 people: check, 20 misfiled", run, "large.db", "check", runs=3)


def _numbered(argument, run):
    return argument.format(run) if isinstance(argument, str) else argument
