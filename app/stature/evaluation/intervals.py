"""How sure a measured rate is, when the trials of one person tend to fail together."""

import numpy as np

from stature.arrays import Integers, Mask

_DRAWS = 20_000


def rate_interval(hits: Mask, people: Integers) -> tuple[float, float]:
    """A 95% interval for the share of hits, by a Bayesian bootstrap of people, not of trials.

    The prior is half a person who always hits and half a person who never does. So a perfect run
    on a few people stays uncertain, and one trial each gives the Jeffreys interval.
    """
    _, owners, trials = np.unique(people, return_inverse=True, return_counts=True)
    tallies = np.column_stack([np.bincount(owners, hits), trials])
    kinds, counts = np.unique(tallies, axis=0, return_counts=True)
    kinds = np.vstack([kinds, np.array([[0, 1], [1, 1]]) * trials.mean()])
    weights = np.random.default_rng(0).gamma([*counts, 0.5, 0.5], size=(_DRAWS, len(kinds)))
    drawn_hits, drawn_trials = (weights @ kinds).T
    low, high = np.quantile(drawn_hits / drawn_trials, [0.025, 0.975])
    return float(min(low, hits.mean())), float(max(high, hits.mean()))
