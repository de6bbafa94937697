"""A clustering laid flat, so that it can be plotted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers

_MOST_POINTS = 2000


@dataclass(frozen=True, eq=False)
class ClusterMap:
    """Observations, cluster centres and people on the first two principal components.

    Attributes:
        points: An even sample of the observations, shape (points, 2).
        point_clusters: The centre nearest to each in the full space, shape (points,).
        centres: Shape (clusters, 2).
        people: The ids of those with observations, shape (people,).
        means: Each one's mean observation, shape (people, 2).
        person_clusters: The cluster that stands for each, shape (people,).
        explained: Each component's share of the variance, shape (2,).
    """

    points: Floats
    point_clusters: Integers
    centres: Floats
    people: Integers
    means: Floats
    person_clusters: Integers
    explained: Floats

    @classmethod
    def of(
        cls,
        rows: Floats,
        owners: Integers,
        nearest: Integers,
        centres: Floats,
        person_clusters: Integers,
    ) -> Self:
        """Project centred `rows`, given each one's person id and nearest centre."""
        variances, directions = np.linalg.eigh(rows.T @ rows)
        plane = directions[:, :-3:-1]
        points, people = rows @ plane, np.unique(owners)
        shown = slice(None, None, -(-len(rows) // _MOST_POINTS))
        return cls(
            points[shown].astype(np.float32),
            nearest[shown],
            centres @ plane,
            people,
            np.stack([points[owners == person].mean(axis=0) for person in people]),
            person_clusters,
            variances[:-3:-1] / max(variances.sum(), 1e-12),
        )
