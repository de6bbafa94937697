"""A one-vs-one support vector machine with a Gaussian (RBF) kernel."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from stature.arrays import Floats, Integers
from stature.errors import InsufficientDataError
from stature.identifiers.protocol import Identifier
from stature.identifiers.svm.pairs import gaussian_kernel, solve_pairs
from stature.skeleton import Skeleton

_ROWS_AT_ONCE = 32
"""Each row takes a table of every pair of classes, so a long recording goes in parts."""


@dataclass(frozen=True)
class PairwiseIdentifier(Identifier):
    """A method built on a `Machine`, whose time and memory grow with the square of the people."""

    slow = True
    imports = ("sklearn.svm",)
    most_people: ClassVar[int]

    def check(self, skeleton: Skeleton, people: int) -> None:
        super().check(skeleton, people)
        if people > self.most_people:
            raise InsufficientDataError(
                f"{self.name} learns a boundary for every pair of people, so it takes at most "
                f"{self.most_people:,} of them, and there are {people:,}"
            )


@dataclass(frozen=True, eq=False)
class Machine:
    """A fitted one-vs-one SVM as plain arrays: a binary classifier for every pair of classes.

    Attributes:
        vectors: The support vectors, class by class, shape (vectors, features).
        counts: How many each class has, shape (classes,).
        used: Which vector takes part against which class, as bits of shape (vectors, classes).
        weights: The weight of each set bit. Most are unset, so this keeps the model small.
        intercepts: For each pair in the order of `numpy.triu_indices`, shape (pairs,).
    """

    gamma: float
    vectors: Floats
    counts: Integers
    used: NDArray[np.uint8]
    weights: Floats
    intercepts: Floats

    @classmethod
    def fit(cls, estimator: Any, rows: Floats, classes: Integers) -> Self:
        """Fit scikit-learn's `SVC` or `NuSVC` to classes numbered from 0, and take its arrays."""
        with warnings.catch_warnings():
            # One walk per person looks to scikit-learn like a regression problem.
            warnings.filterwarnings("ignore", "The number of unique classes")
            try:
                weights, intercepts = solve_pairs(estimator, rows, classes)
            except ValueError as error:
                raise InsufficientDataError(
                    "no boundary between two of the people can be found with these settings; "
                    "the same recording may be filed under both"
                ) from error
        by_class = np.argsort(classes, kind="stable")
        support = by_class[weights[by_class].any(axis=1)]
        weights = weights[support]
        return cls(
            estimator.gamma,
            rows[support].astype(np.float32),
            np.bincount(classes[support], minlength=len(intercepts)),
            np.packbits(weights != 0, axis=1),
            weights[weights != 0],
            intercepts[np.triu_indices(len(intercepts), 1)].astype(np.float32),
        )

    def decide(self, rows: Floats) -> Floats:
        """Each class's one-vs-one votes, shape (rows, classes).

        As in scikit-learn's `decision_function`, the summed margins add up to a third of a
        vote either way, which settles ties and nothing else.
        """
        chunks = np.split(rows.astype(np.float32), range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        return np.concatenate([self._decide(chunk) for chunk in chunks])

    def _decide(self, rows: Floats) -> Floats:
        kernel = gaussian_kernel(rows, self.vectors, self.gamma)
        pulls = np.stack([kernel[:, own] @ weights for own, weights in self._blocks], axis=1)
        margins = (pulls + pulls.mT + self._offsets) * self._sides
        total = margins.sum(axis=2, dtype=float)
        return np.asarray((margins > 0).sum(axis=2) + total / (3 * (np.abs(total) + 1)))

    @cached_property
    def _blocks(self) -> list[tuple[slice, Floats]]:
        """Each class's own vectors, and their weights against every class."""
        used = np.unpackbits(self.used, axis=1, count=len(self.counts)).astype(bool)
        weights = np.zeros(used.shape, np.float32)
        weights[used] = self.weights
        stops = np.cumsum(self.counts)
        spans = map(slice, stops - self.counts, stops)
        return [(own, weights[own]) for own in spans]

    @cached_property
    def _offsets(self) -> Floats:
        offsets = np.zeros_like(self._sides)
        offsets[self._sides > 0] = self.intercepts
        return offsets + offsets.T

    @cached_property
    def _sides(self) -> Floats:
        """A pair's margin counts for its first class and against its second."""
        classes = np.arange(len(self.counts), dtype=np.float32)
        return np.asarray(np.sign(classes - classes[:, None]))
