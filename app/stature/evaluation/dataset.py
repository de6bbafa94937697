"""Walks of known people."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from stature.arrays import Pixels
from stature.errors import StatureError
from stature.features import Sample
from stature.identifiers import TrainingSet
from stature.skeleton import Face, Recording, Skeleton
from stature.tags import Tags

Key = int | Path
"""How the caller finds a recording again: its id in a gallery, or its file."""


@dataclass(frozen=True, eq=False)
class Walk:
    """One recording of a known person, with the faces that were pictured beside it."""

    key: Key
    person: int
    sample: Sample
    tags: Tags = field(default_factory=dict)
    faces: Sequence[Face] = ()


@dataclass(frozen=True, eq=False)
class Dataset:
    """Walks of one skeleton, each person's in the order in which they were recorded.

    Attributes:
        labels: The name to show for each person's id.
        read: Fetches a walk's recording. With it, samples may hold only the stored features of
            the methods compared, and a large gallery need not be in memory.
        photos: Face crops that belong to no walk, by person. They always train.
        probes: The walks that came from a separate folder, to be tested and never to train.
    """

    walks: Sequence[Walk]
    labels: Mapping[int, str]
    read: Callable[[Key], Recording] | None = None
    photos: Mapping[int, Sequence[Pixels]] = field(default_factory=dict)
    probes: Set[Walk] = frozenset()

    def __post_init__(self) -> None:
        if len(skeletons := {walk.sample.skeleton for walk in self.walks}) > 1:
            titles = " and ".join(sorted(skeleton.title for skeleton in skeletons))
            raise StatureError(f"recordings with different joints cannot be compared: {titles}")

    @property
    def skeleton(self) -> Skeleton:
        return self.walks[0].sample.skeleton

    @property
    def people(self) -> list[int]:
        """The ids of those who have walks, in rising order."""
        return sorted({walk.person for walk in self.walks})

    @cached_property
    def hashes(self) -> frozenset[str]:
        return frozenset(walk.sample.content_hash for walk in self.walks)

    def recording(self, walk: Walk) -> Recording:
        if walk.sample.recording is not None:
            return walk.sample.recording
        if self.read is None:
            raise ValueError("this walk has no recording")
        return replace(
            self.read(walk.key).with_joints(self.skeleton.joints), faces=tuple(walk.faces)
        )

    @property
    def has_faces(self) -> bool:
        return any(walk.faces for walk in self.walks)

    def training_faces(
        self, train: Sequence[Walk], test: Sequence[Walk]
    ) -> dict[int, list[Pixels]]:
        """By person, without any picture that a tested walk has too."""
        tested = {face.crop.tobytes() for walk in test for face in walk.faces}
        crops = {walk.person: list(self.photos.get(walk.person, ())) for walk in train}
        for walk in train:
            crops[walk.person] += [face.crop for face in walk.faces]
        return {
            person: [crop for crop in own if crop.tobytes() not in tested]
            for person, own in crops.items()
        }

    def probe(self, walk: Walk, seconds: float | None = None) -> Sample:
        """The walk as a query, or its first `seconds`. What scoring computes is not kept."""
        if seconds is not None:
            return Sample.of(self.recording(walk).clip(0, seconds))
        recording = self.recording(walk) if self.read else walk.sample.recording
        return replace(walk.sample, recording=recording, features=dict(walk.sample.features))


def training_set(walks: Sequence[Walk]) -> TrainingSet:
    return TrainingSet([walk.sample for walk in walks], np.array([walk.person for walk in walks]))
