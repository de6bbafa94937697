"""A training set's templates and within-person covariances."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Arrays, Floats, Integers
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
        templates: Each person's mean signature, shape (people, features).
        studied: The walks whose variation is measured: all, or in a large set some of everyone's.
        walk_offsets: Rows whose scatter is the covariance of one person's walks, or zeros.
        windows: The same for the one-second windows within a walk.
        frames: The same for its single frames, which have no spreads.
    """

    measures: int
    means: Floats
    classes: Integers
    seconds: Floats
    templates: Floats
    studied: Integers
    walk_offsets: Floats
    windows: Floats
    frames: Floats

    @classmethod
    def of(cls, data: TrainingSet) -> Self:
        measures = len(pose_code(data.skeleton).measures)
        means, seconds = (data.stack(SIGNATURE, key) for key in ("mean", "seconds"))
        classes = data.classes
        _, firsts, walks_each = np.unique(classes, return_index=True, return_counts=True)
        templates = sums_by_class(means, classes) / walks_each[:, None]
        studied = np.union1d(firsts, some_of(len(means), max(_MOST_WALKS_STUDIED - len(firsts), 0)))
        freedom = (1 - 1 / walks_each[classes[studied]]).sum()
        offsets = (means[studied] - templates[classes[studied]]) / np.sqrt(max(freedom, 1))
        signatures = [data.samples[walk][SIGNATURE] for walk in studied]
        # Everyone has a walk among them, so in a large set each walk gives only some of its rows.
        some = slice(None, None, math.ceil(len(studied) / _MOST_WALKS_STUDIED))
        return cls(
            measures,
            means,
            classes,
            seconds,
            templates,
            studied,
            offsets.astype(np.float32),
            _windows(signatures, measures, some),
            _frames(signatures, measures, some),
        )

    @property
    def walks_each(self) -> Integers:
        return np.bincount(self.classes)

    @property
    def repeats(self) -> int:
        """How many walks there are beyond each person's first."""
        return len(self.classes) - len(self.templates)


def _windows(signatures: Sequence[Arrays], measures: int, some: slice) -> Floats:
    blocks, weights, seconds = (
        np.array([each[key] for each in signatures], np.float32)
        for key in ("blocks", "weights", "seconds")
    )
    weights = weights[:, some] / weights[:, some].sum(axis=1, keepdims=True)
    windows = averaging(BLOCKS, BLOCKS, BLOCKS * WINDOW_SECONDS / seconds)[:, some] @ blocks
    spreads = slice(measures, 2 * measures)
    windows[..., spreads] = blocks[:, some, spreads]  # these cover a second already
    windows *= np.sqrt(weights / len(signatures))[..., None]
    return np.asarray(windows.reshape(-1, windows.shape[-1]))


def _frames(signatures: Sequence[Arrays], measures: int, some: slice) -> Floats:
    stored = np.concatenate([each["frames"][some] for each in signatures])
    frames = np.zeros((len(stored), measures + stored.shape[1]), np.float32)
    frames[:, :measures], frames[:, 2 * measures :] = np.hsplit(stored, [measures])
    frames /= len(frames) ** 0.5
    return frames


def sums_by_class(rows: Floats, classes: Integers) -> Floats:
    """From shape (rows, features) to (classes, features), for classes numbered from 0."""
    counts = np.bincount(classes)
    by_class = rows[np.argsort(classes, kind="stable")]
    return np.asarray(np.add.reduceat(by_class, np.cumsum(counts) - counts))


def some_of(count: int, most: int) -> Integers:
    """All positions below `count`, or a repeatable random sample of `most`; sorted."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def principal_rows(rows: Floats, most: int) -> Floats:
    """At most `most` orthogonal rows with nearly the same scatter (PCA), the longest first."""
    is_wide = len(rows) <= rows.shape[1]
    # Only a few rows can leave directions empty, which takes double precision to tell.
    rows = rows.astype(np.float64 if len(rows) < 2 * rows.shape[1] else np.float32, copy=False)
    variances, axes = np.linalg.eigh((rows @ rows.T if is_wide else rows.T @ rows).astype(float))
    kept = np.flatnonzero(variances > 1e-9 * variances[-1])[::-1][:most]
    if is_wide:
        return np.asarray(axes[:, kept].T @ rows)
    return np.asarray((axes[:, kept] * np.sqrt(variances[kept])).T)
