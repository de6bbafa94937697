"""The unsupervised half of Sinha et al. (2014): fuzzy c-means, and Dempster's rule."""

import numpy as np

from stature.arrays import Floats, Integers
from stature.errors import InsufficientDataError
from stature.identifiers.softmax import softmax

_MOST_ROUNDS = 300
_SETTLED = 1e-5


def fuzzy_c_means(
    rows: Floats, clusters: int, fuzzifier: float, rng: np.random.Generator
) -> Floats:
    """The cluster centres by fuzzy c-means (Bezdek), shape (clusters, features)."""
    memberships: Floats = rng.dirichlet(np.ones(clusters), len(rows))
    for _ in range(_MOST_ROUNDS):
        weights = memberships**fuzzifier
        centres: Floats = weights.T @ rows / weights.sum(axis=0)[:, None]
        distances = np.maximum(_squared_distances(rows, centres), 1e-12)
        previous, memberships = memberships, softmax(-np.log(distances) / (fuzzifier - 1))
        if np.abs(memberships - previous).max() < _SETTLED:
            break
    return centres


def nearest_centres(rows: Floats, centres: Floats) -> Integers:
    return np.asarray(_squared_distances(rows, centres).argmin(axis=1))


def combine(person_masses: Floats, cluster_masses: Floats, noise: float) -> tuple[Floats, float]:
    """Dempster-Shafer combination of one source's masses on people and another's on groups.

    Args:
        person_masses: The first source's mass on each person, shape (people,).
        cluster_masses: The second's on the cluster that stands for each person, shape (people,).
        noise: The second's mass on everyone.

    Returns:
        The joint mass on each person, and the conflict: 1 minus the paper's K.

    Raises:
        InsufficientDataError: If the two sources agree on nobody.
    """
    agreed = person_masses * (cluster_masses + noise)
    if not agreed.any():
        raise InsufficientDataError("the classifier and the clusters contradict each other wholly")
    return agreed / agreed.sum(), max(1 - float(agreed.sum()), 0.0)


def _squared_distances(rows: Floats, centres: Floats) -> Floats:
    own = np.einsum("rf,rf->r", rows, rows)[:, None]
    return np.asarray(own - 2 * rows @ centres.T + (centres**2).sum(axis=1))
