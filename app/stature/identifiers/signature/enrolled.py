"""What the signatures of a set of people say about how a person's walks vary."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.features.signature import SIGNATURE
from stature.identifiers.protocol import TrainingSet

_MOST_WALKS_STUDIED = 1000
"""More walks than this no longer sharpen a covariance, and only slow the fit."""


@dataclass(frozen=True, eq=False)
class Enrolled:
    """The signatures of a training set, in metres.

    Attributes:
        means: Shape (walks, features).
        classes: Each walk's person, counted from 0, shape (walks,).
        seconds: Shape (walks,).
        studied: The walks whose variation is measured: all, or some spread over a large set.
        windows: Offsets from each studied walk's mean, shape (studied, windows, features).
    """

    means: Floats
    classes: Integers
    seconds: Floats
    studied: Integers
    windows: Floats

    @classmethod
    def of(cls, data: TrainingSet) -> Self:
        studied = some_of(len(data.samples), _MOST_WALKS_STUDIED)
        return cls(
            data.stack(SIGNATURE, "mean"),
            data.classes,
            data.stack(SIGNATURE, "seconds"),
            studied,
            np.array([data.samples[walk][SIGNATURE]["windows"] for walk in studied], np.float32),
        )

    @cached_property
    def walks_each(self) -> Integers:
        return np.bincount(self.classes)

    @cached_property
    def templates(self) -> Floats:
        """Each person's mean signature, shape (people, features)."""
        starts = np.cumsum(self.walks_each) - self.walks_each
        by_person = self.means[np.argsort(self.classes, kind="stable")]
        return np.asarray(np.add.reduceat(by_person, starts) / self.walks_each[:, None])

    @cached_property
    def within_walks(self) -> Floats:
        """The covariance of the windows of one walk, shape (features, features)."""
        windows = self.windows.reshape(-1, self.windows.shape[-1])
        return np.asarray(windows.T @ windows / len(windows), np.float64)

    @property
    def repeats(self) -> int:
        """How many walks there are beyond each person's first."""
        return len(self.classes) - len(self.walks_each)

    @property
    def walk_offsets(self) -> Floats:
        """Rows whose scatter is the covariance of one person's walks; zeros without repeats."""
        classes = self.classes[self.studied]
        offsets = self.means[self.studied] - self.templates[classes]
        freedom = (1 - 1 / self.walks_each[classes]).sum()
        return np.asarray(offsets / np.sqrt(max(freedom, 1)))


def without(data: TrainingSet, walks: Collection[int]) -> TrainingSet:
    kept = np.delete(np.arange(len(data.samples)), list(walks)).tolist()
    return TrainingSet([data.samples[walk] for walk in kept], data.labels[kept])


def some_of(count: int, most: int) -> Integers:
    """All positions below `count`, or a fixed choice of `most` that follows no pattern."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])
