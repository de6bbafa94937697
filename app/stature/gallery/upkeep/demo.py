"""Simulated people to try Stature on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from stature.formats import find_files, write_csv
from stature.gallery.enrolling.enroller import Enroller
from stature.gallery.identifying.files import ProbeOptions, identify_files
from stature.gallery.identifying.recogniser import Recogniser
from stature.gallery.records.person import Enrollee
from stature.gallery.storage.store import GalleryStore
from stature.progress import Progress, counted, silent
from stature.sensors import DEMO_PEOPLE, DEMO_STRANGER, ENROLMENT_TAKES
from stature.skeleton import KINECT_V2, Layout
from stature.skeleton.simulation import Walker

_SAMPLE_TAKES = (5, 6)


@dataclass(frozen=True)
class Demo:
    """A throwaway gallery, and a folder of new walks by its people and by a stranger."""

    gallery: GalleryStore
    samples: Path


def write_simulated_walks(
    folder: Path,
    numbers: Sequence[int],
    takes: Sequence[int],
    seconds: float = 8.0,
    layout: Layout = KINECT_V2,
    progress: Progress = silent,
) -> list[Path]:
    """Write a folder for each simulated person with a file for each take."""
    paths = []
    for number, take in counted(list(product(numbers, takes)), "Simulating", progress):
        walker = Walker.numbered(number)
        paths.append(folder / walker.name / f"simulated-walk-{take}.csv")
        write_csv(walker.walk(take, seconds=seconds, layout=layout), paths[-1])
    return paths


@contextmanager
def open_demo(progress: Progress = silent) -> Iterator[Demo]:
    """Enrol simulated people and identify some walks, all of it computed here and now."""
    with (
        TemporaryDirectory(prefix="stature-demo-", ignore_cleanup_errors=True) as folder,
        GalleryStore(Path(folder) / "Demo.db") as gallery,
    ):
        enroller = Enroller(gallery)
        walks = list(product(DEMO_PEOPLE, ENROLMENT_TAKES))
        for number, take in counted(walks, "Enrolling simulated people", progress):
            walker = Walker.numbered(number)
            enroller.enrol(walker.walk(take), Enrollee(walker.name), f"simulated walk {take}")
        samples = Path(folder) / "Sample walks"
        everyone = [DEMO_STRANGER, *reversed(DEMO_PEOPLE)]
        paths = write_simulated_walks(samples, everyone, _SAMPLE_TAKES, progress=progress)
        # One walk of each fills the Review page; the other is new to whoever drops it in.
        list(identify_files(Recogniser(gallery), find_files(paths[::2]), ProbeOptions(), progress))
        yield Demo(gallery, samples)
