"""A training set's templates and within-person covariances."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.features.signature import BLOCKS, SIGNATURE, WINDOW_SECONDS, averaging
from stature.features.signature_poses import pose_code
from stature.identifiers.protocol import TrainingSet

_MOST_WALKS_STUDIED = 1000
"""More walks than this no longer sharpen a covariance, and only slow the fit."""


@dataclass(frozen=True, eq=False)
class Enrolled:
    """The signatures of a training set, in metres.

    Attributes:
        measures: How many levels there are. As many spreads follow, and then any embedding.
        means: Shape (walks, features).
        classes: Each walk's person, counted from 0, shape (walks,).
        seconds: Shape (walks,).
        studied: The walks whose variation is measured: all, or in a large set some of everyone's.
        windows: Rows whose scatter is the covariance of one-second windows within a walk.
        frames: Rows whose scatter is that of its single frames, which have no spreads.
    """

    measures: int
    means: Floats
    classes: Integers
    seconds: Floats
    studied: Integers
    windows: Floats
    frames: Floats

    @classmethod
    def of(cls, data: TrainingSet) -> Self:
        measures = len(pose_code(data.skeleton).measures)
        means, seconds = (data.stack(SIGNATURE, key) for key in ("mean", "seconds"))
        _, firsts = np.unique(data.classes, return_index=True)
        studied = np.union1d(firsts, some_of(len(means), max(_MOST_WALKS_STUDIED - len(firsts), 0)))
        blocks, weights, frames = (
            np.array([data.samples[walk][SIGNATURE][key] for walk in studied], np.float32)
            for key in ("blocks", "weights", "frames")
        )
        windows = averaging(BLOCKS, BLOCKS, BLOCKS * WINDOW_SECONDS / seconds[studied]) @ blocks
        spreads = slice(measures, 2 * measures)
        windows[..., spreads] = blocks[..., spreads]  # these cover a second already
        windows *= np.sqrt(weights / len(studied))[..., None]
        frames = frames.reshape(-1, frames.shape[-1])
        levels, embedding = np.hsplit(frames / len(frames) ** 0.5, [measures])
        return cls(
            measures,
            means,
            data.classes,
            seconds,
            studied,
            windows.reshape(-1, windows.shape[-1]),
            np.hstack([levels, np.zeros_like(levels), embedding]),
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

    @property
    def repeats(self) -> int:
        """How many walks there are beyond each person's first."""
        return len(self.classes) - len(self.walks_each)

    @cached_property
    def walk_offsets(self) -> Floats:
        """Rows whose scatter is the covariance of one person's walks; zeros without repeats."""
        classes = self.classes[self.studied]
        offsets = self.means[self.studied] - self.templates[classes]
        freedom = (1 - 1 / self.walks_each[classes]).sum()
        return np.asarray(offsets / np.sqrt(max(freedom, 1)), np.float32)


def some_of(count: int, most: int) -> Integers:
    """All positions below `count`, or a repeatable random sample of `most`; sorted."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def principal_rows(rows: Floats, most: int) -> Floats:
    """At most `most` orthogonal rows with nearly the same scatter (PCA), the longest first."""
    rows = rows.astype(np.float64)
    is_wide = len(rows) <= rows.shape[1]
    variances, axes = np.linalg.eigh(rows @ rows.T if is_wide else rows.T @ rows)
    kept = np.flatnonzero(variances > 1e-9 * variances[-1])[::-1][:most]
    if is_wide:
        return np.asarray(axes[:, kept].T @ rows)
    return np.asarray((axes[:, kept] * np.sqrt(variances[kept])).T)
