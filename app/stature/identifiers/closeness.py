"""How close a method finds each two people, from nothing but its scores."""

from collections.abc import Sequence

import numpy as np

from stature.arrays import Floats

FEWEST_PEOPLE = 3
"""With two, the other person is always the closest."""


def closeness_between(scores: Sequence[Sequence[Floats]]) -> Floats | None:
    """How well each two people score on each other's walks; None with too few people.

    A walk's log scores are standardised over the other people (t-norm), which puts all methods
    on one scale and leaves out the walk's own person, whom the model has seen.

    Args:
        scores: For each person, the scores of each of their walks, shape (people,).

    Returns:
        Standard deviations above the usual other person, shape (people, people). It is NaN on the
        diagonal, and for two people of whom neither has scores.
    """
    people = len(scores)
    if people < FEWEST_PEOPLE:
        return None
    total, sides = np.zeros((people, people)), np.zeros((people, people))
    for person, walks in enumerate(scores):
        if walks:
            others = np.arange(people) != person
            logs = np.log(np.maximum(np.array(walks, float)[:, others], np.finfo(float).tiny))
            logs -= logs.mean(axis=1, keepdims=True)
            spread = np.maximum(logs.std(axis=1, keepdims=True), 1e-9)
            total[person, others], sides[person, others] = (logs / spread).mean(axis=0), 1
    sides = sides + sides.T
    return np.asarray((total + total.T) / np.where(sides, sides, np.nan))
