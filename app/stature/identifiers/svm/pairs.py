"""Solving a one-vs-one SVM's pairs of classes on several cores.

libsvm solves them in turn, and computes each kernel value by itself. So it is given a few classes
at a time, with their kernel ready.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count, product
from math import isqrt
from typing import Any, NamedTuple

import numpy as np

from stature.arrays import Floats, Integers
from stature.threads import in_threads

_ROWS_WORTH_SHARING_OUT = 1500


class Solution(NamedTuple):
    """The boundaries between every two classes, with libsvm's signs.

    Attributes:
        weights: Of each row against each class, shape (rows, classes).
        intercepts: Above the diagonal, shape (classes, classes).
    """

    weights: Floats
    intercepts: Floats


def solve_pairs(estimator: Any, rows: Floats, classes: Integers) -> Solution:
    """As scikit-learn's `SVC` or `NuSVC` would, for classes numbered from 0.

    Raises:
        ValueError: If a pair has no boundary.
    """
    total = int(classes.max()) + 1
    solution = Solution(np.zeros((len(rows), total), np.float32), np.zeros((total, total)))
    groups = meetings(total) if len(rows) > _ROWS_WORTH_SHARING_OUT else [np.arange(total)]
    in_threads(partial(_solve, estimator, rows, classes, solution), list(groups))
    return solution


def meetings(classes: int) -> Iterator[Integers]:
    """Small groups in which every two classes meet exactly once: the lines of an affine plane."""
    order = next(n for n in count(isqrt(classes - 1) + 1) if all(n % d for d in range(2, n)))
    y, x = np.divmod(np.arange(classes), order)
    directions = [y, *((x + slope * y) % order for slope in range(order))]
    lines = (np.flatnonzero(each == offset) for each, offset in product(directions, range(order)))
    return (line for line in lines if len(line) > 1)


def gaussian_kernel(first: Floats, second: Floats, gamma: float) -> Floats:
    """Between each row of one and each of the other, in 32 bits; shape (first, second)."""
    first, second = (np.sqrt(2 * gamma, dtype="f4") * np.asarray(x, "f4") for x in (first, second))
    exponents: Floats = first @ second.T
    exponents -= np.vecdot(first, first)[:, None] / 2
    exponents -= np.vecdot(second, second) / 2
    return np.exp(np.minimum(exponents, 0, out=exponents), out=exponents)


def _solve(
    estimator: Any, rows: Floats, classes: Integers, solution: Solution, group: Integers
) -> None:
    """Fill in this group's part of the solution."""
    from sklearn import clone, config_context

    own = np.flatnonzero(np.isin(classes, group))
    kernel = gaussian_kernel(rows[own], rows[own], estimator.gamma)
    with config_context(assume_finite=True):
        fitted = clone(estimator).set_params(kernel="precomputed").fit(kernel, classes[own])
    # scikit-learn reverses libsvm's signs when there are only two classes.
    sign = -1 if len(group) == 2 else 1
    support = own[fitted.support_]
    vectors, rivals = np.nonzero(classes[support, None] != group)
    solution.weights[support[vectors], group[rivals]] = sign * fitted.dual_coef_.T.ravel()
    firsts, seconds = np.triu_indices(len(group), 1)
    solution.intercepts[group[firsts], group[seconds]] = sign * fitted.intercept_
