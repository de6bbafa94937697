"""How much each link counts: equations 2 to 4 of Gharghabi et al. (2016)."""

from enum import StrEnum, auto

import numpy as np

from stature.arrays import Floats, Mask
from stature.features.links import reliable_links
from stature.identifiers.scaling import Scaler

FEWEST_PEOPLE_TO_CORRELATE = 3
"""With only two people, every correlation is 1 or −1."""


class Unreliable(StrEnum):
    """What becomes of a link in a frame in which one of its joints is not tracked."""

    KEEP = auto()
    DROP = auto()
    SCALE = auto()


def correlate(lengths: Floats) -> Floats:
    """Pearson's r between links, over people: from shape (people, links) to (links, links).

    Where it cannot be told (too few people, or a link that is the same in all), it is 0.
    """
    if len(lengths) < FEWEST_PEOPLE_TO_CORRELATE:
        return np.eye(lengths.shape[1])
    standard = Scaler.fit(lengths)(lengths)
    correlation = np.clip(standard.T @ standard / len(lengths), -1, 1)
    np.fill_diagonal(correlation, 1)
    return np.asarray(correlation)


def correlation_weights(correlation: Floats) -> Floats:
    """Weights that sum to 1, lowest for the link that most repeats the others, shape (links,)."""
    # The paper met only positive correlations. Negative ones repeat just as much, and with their
    # sign they would make some weights negative.
    averages = np.abs(correlation).mean(axis=1)
    weights = averages.max() + averages.min() - averages
    return np.asarray(weights / weights.sum())


def reliability_factors(joints: Mask, rule: Unreliable) -> Floats:
    """What each link's weight is multiplied by, shape (frames, 14).

    Args:
        joints: Which joints are reliable, shape (frames, 15).
    """
    unreliable_factors: dict[Unreliable, Floats | float] = {
        Unreliable.KEEP: 1.0,
        Unreliable.DROP: 0.0,
        Unreliable.SCALE: joints.mean(axis=1, keepdims=True),
    }
    return np.where(reliable_links(joints), 1.0, unreliable_factors[rule])
