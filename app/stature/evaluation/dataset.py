"""Walks of known people."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from stature.errors import StatureError
from stature.features import Sample
from stature.identifiers import TrainingSet
from stature.skeleton import Recording, Skeleton

Key = int | Path
"""How the caller finds a recording again: its id in a gallery, or its file."""


@dataclass(frozen=True, eq=False)
class Walk:
    key: Key
    person: int
    sample: Sample


@dataclass(frozen=True, eq=False)
class Dataset:
    """Walks of one skeleton, each person's in the order in which they were recorded.

    Attributes:
        labels: The name to show for each person's id.
        read: Fetches a walk's recording. With it, samples may hold only the stored features of
            the methods compared, and a large gallery need not be in memory.
    """

    walks: Sequence[Walk]
    labels: Mapping[int, str]
    read: Callable[[Key], Recording] | None = None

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
        return self.read(walk.key).with_joints(self.skeleton.joints)

    def probe(self, walk: Walk, seconds: float | None = None) -> Sample:
        """The walk as a query, or its first `seconds`. What scoring computes is not kept."""
        if seconds is not None:
            return Sample.of(self.recording(walk).clip(0, seconds))
        recording = self.recording(walk) if self.read else walk.sample.recording
        return replace(walk.sample, recording=recording, features=dict(walk.sample.features))


def training_set(walks: Sequence[Walk]) -> TrainingSet:
    return TrainingSet([walk.sample for walk in walks], np.array([walk.person for walk in walks]))
