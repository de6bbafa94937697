"""Each command, timed as a whole process."""

import subprocess
import sys
import time

STATURE = [sys.executable, "-m", "stature"]


def seconds_for(*command):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - start


def show(title, *arguments):
    print(f"{title:44} {seconds_for(*STATURE, *arguments):8.2f} s", flush=True)


def simulate(folder, people):
    show("simulate", "simulate", folder, "--people", people, "--walks", 5, "--seconds", 6)
    return folder


def time_all(walks, scratch, trains_slow_methods):
    gallery = ["--db", scratch / "gallery.db"]
    first, *_, last = sorted(path for path in walks.iterdir() if path.is_dir())
    probe = min(first.iterdir())
    slow = ["svm", "svm-fcm", "dnn"] if trains_slow_methods else []
    show("inspect one file", "inspect", probe)
    show("enroll everyone", *gallery, "enroll", walks)
    show("people", *gallery, "people")
    for method in ["signature", "knn", "cwa", *slow]:
        show(f"train {method}", *gallery, "train", "--method", method)
        show(f"identify one file with {method}", *gallery, "identify", probe, "--method", method)
    show(
        "live, one person's walks at full speed",
        *gallery,
        "live",
        "--source",
        f"replay:{first}",
        "--fast",
    )
    show("check", *gallery, "check")
    show("export features", *gallery, "export", "features", scratch / "features.csv")
    show("export results", *gallery, "export", "results", scratch / "results.csv")
    show("backup", *gallery, "backup", scratch / "backup.db")
    (scratch / "backup.db").unlink()
    show("erase one person", *gallery, "erase", last.name, "--yes")
    show("identify one file, refitting first", *gallery, "identify", probe)
    show("evaluate signature", "evaluate", walks)
