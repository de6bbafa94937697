"""The public data sets behind the shipped files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from stature.errors import StatureError
from stature.features import Sample
from stature.features.frame_encoder import FrameEncoder
from stature.features.signature import SIGNATURE, compute_signature
from stature.formats import find_files
from stature.identifiers.protocol import TrainingSet
from stature.skeleton import Recording
from stature.skeleton.quality import check_enrollable


@dataclass(frozen=True)
class Lab:
    """One data set.

    Attributes:
        is_usual: Whether a file, by its path within the data folder, shows how a person would
            enrol. The others show them changed.
        weight: In the calibration. Sets of a few people in short, badly tracked clips count little.
        first_person: Those whose names come before this one are never read.
    """

    name: str
    folders: tuple[str, ...]
    is_usual: Callable[[Path], bool]
    weight: float = 1.0
    first_person: str = ""


KGBD = Lab("KGBD", ("kgbd",), lambda _: True, first_person="Person083")
"""The first 82 people stay unseen, so that they can measure the product fairly."""

CHANGE_LABS = (
    Lab("GIST", ("gist", "gist-gaits"), lambda path: path.parts[0] == "gist"),
    Lab("Kinder-Gator", ("kindergator",), lambda path: "walk-in-place" in path.name, 0.4),
    Lab("Northwestern-UCLA", ("nucla",), lambda path: "walkaround" in path.name, 0.05),
    Lab("UTKinect", ("utkinect",), lambda path: path.name.startswith("walk"), 0.05),
)


@dataclass(frozen=True, eq=False)
class Clip:
    person: int
    is_usual: bool
    recording: Recording

    def signed(self, encoder: FrameEncoder) -> Sample:
        """Its signature under an encoder that need not be the shipped one."""
        features = {SIGNATURE.name: compute_signature(self.recording, encoder)}
        return replace(Sample.of(self.recording), features=features)


def read_lab(data: Path, lab: Lab) -> list[Clip]:
    """Every recording that could be enrolled. People are numbered in the order of their names."""
    named = list(_read(data, lab))
    people = sorted({name for name, *_ in named})
    return [Clip(people.index(name), is_usual, recording) for name, is_usual, recording in named]


def half_of(clips: Sequence[Clip], half: int) -> list[Clip]:
    return [clip for clip in clips if clip.person % 2 == half]


def training_set(clips: Sequence[Clip], encoder: FrameEncoder) -> TrainingSet:
    labels = np.array([clip.person for clip in clips])
    return TrainingSet([clip.signed(encoder) for clip in clips], labels)


def _read(data: Path, lab: Lab) -> Iterator[tuple[str, bool, Recording]]:
    for file in find_files(data / folder for folder in lab.folders):
        if file.person() >= lab.first_person:
            with suppress(StatureError):
                [recording, *others] = file.read()
                check_enrollable(recording)
                if not others:
                    yield file.person(), lab.is_usual(file.path.relative_to(data)), recording
