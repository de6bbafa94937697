"""Reading speed beside pandas, and how time and memory grow with a file's length.

python -m tests.benchmarks.reading
"""

import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from stature.formats import RecordingFile, find_files, read_recordings
from stature.skeleton import AZURE, KINECT_V1, KINECT_V2
from tests.formats import samples

LENGTHS = {"20 s": 1, "200 s": 10, "1 h": 180}
"""How many times a simulated walk of 20 s is repeated."""


def best_of_three(work):
    """Seconds on the clock, and seconds of processor time."""
    runs = []
    for _ in range(3):
        clock, processor = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - clock, time.process_time() - processor))
    return min(runs)


def beside_pandas(folder):
    files = find_files([folder])

    def in_threads(read):
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(read, files))

    def with_pandas(file):
        return len(pd.read_csv(file.path, sep=";", header=None))

    print(f"{len(files)} KGBD files")
    for name, read in {"pandas.read_csv": with_pandas, "Stature": RecordingFile.read}.items():
        alone = best_of_three(lambda read=read: list(map(read, files)))
        pooled = best_of_three(lambda read=read: in_threads(read))
        print(
            f"{name:>16}: {alone[0]:.2f} s ({alone[1]:.2f} s of processor time), "
            f"{pooled[0]:.2f} s in two threads"
        )


def write_files(folder, repeats):
    v1, v2, azure = (samples.walk(layout, seconds=20) for layout in (KINECT_V1, KINECT_V2, AZURE))
    header, wide = samples.text(samples.wide(v2)).split("\n", 1)
    _, ntu = samples.ntu([{7: frame} for frame in v2.positions]).split("\n", 1)
    json = samples.azure([{1: frame} for frame in azure.positions])
    frames = json[json.index("[") + 1 : json.rindex("]", 0, json.index('"joint_names"'))]
    files = {
        "wide": [header, "\n", *[wide] * repeats],
        "long": [samples.kgbd(v1)] * repeats,
        "headerless": [samples.gist(v2)] * repeats,
        "NTU": [f"{len(v2) * repeats}\n", *[ntu] * repeats],
        "Azure": ['{"frames": [', *[frames, ","] * (repeats - 1), frames, "]}"],
    }
    for name, parts in files.items():
        with (folder / f"{name} {repeats}").open("w", newline="") as stream:
            stream.writelines(parts)
    return list(files)


def cost(path):
    """Frames, processor seconds and the peak memory of the process in MB."""
    read_recordings(path.with_name(f"{path.name.split()[0]} 1"))
    start = time.process_time()
    [recording] = read_recordings(path)
    seconds = time.process_time() - start
    return len(recording), seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def growth():
    with tempfile.TemporaryDirectory() as folder:
        for length, repeats in LENGTHS.items():
            for name in write_files(Path(folder), repeats):
                path = Path(folder, f"{name} {repeats}")
                # A fresh process each time, since peak memory never falls.
                with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
                    frames, seconds, megabytes = pool.submit(cost, path).result()
                size = path.stat().st_size / 1e6
                print(
                    f"{name:>10} {length:>5}: {frames:6} frames, {size:5.1f} MB"
                    f" read in {seconds:.3f} s, with {megabytes:.0f} MB of memory"
                )


if __name__ == "__main__":
    growth()
    if data := os.environ.get("STATURE_DATA"):
        beside_pandas(Path(data, "kgbd"))
