"""How people in general differ, for galleries too small to show it themselves."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stature.arrays import Floats
from stature.features.signature_poses import pose_code
from stature.identifiers.protocol import TrainingSet
from stature.identifiers.signature.enrolled import Enrolled
from stature.identifiers.storage import from_arrays
from stature.skeleton import KINECT_V1, Skeleton
from stature_resources import FOLDER

POPULATION_FILE = FOLDER / "population.npz"

_PEOPLE_AXES = 64
_WALK_AXES = 256
_SAME_TRACKER, _OTHER_TRACKER = 1.2, 0.6
"""How much of the change between walks carries over. Most of it is the tracker's own error."""
_FEW_PEOPLE = 5
"""Beyond so many people, the gallery's own differences gradually replace assumed ones."""
_SIZE_SPREAD = 0.05
"""The standard deviation of adults' height, as a share of it."""


@dataclass(frozen=True, eq=False)
class Population:
    """Statistics of many people's signatures, in metres. They hold no one person's.

    Attributes:
        mean: Shape (features,).
        window_variance: Within one walk, shape (features,).
        between_walks: Rows whose scatter is the covariance of one person's walks.
        between_people: Rows whose scatter is the covariance of people.
        hashes: The content hashes of the recordings behind the statistics.
    """

    mean: Floats
    window_variance: Floats
    between_walks: Floats
    between_people: Floats
    hashes: NDArray[np.bytes_]

    @classmethod
    def fit(cls, data: TrainingSet) -> Self:
        enrolled = Enrolled.of(data)
        mean = enrolled.templates.mean(axis=0)
        people = (enrolled.templates - mean) / np.sqrt(len(enrolled.templates))
        return cls(
            mean,
            enrolled.within_walks.diagonal(),
            _principal_rows(enrolled.walk_offsets, _WALK_AXES),
            _principal_rows(people, _PEOPLE_AXES),
            np.unique([sample.content_hash.encode() for sample in data.samples]),
        )

    @classmethod
    def assumed(cls, enrolled: Enrolled) -> Self:
        """With no outside data: people differ in size, and in whatever varies during a walk."""
        mean = enrolled.templates.mean(axis=0)
        variances, axes = np.linalg.eigh(enrolled.within_walks)
        movements = (axes * np.sqrt(np.abs(variances))).T[-_PEOPLE_AXES:]
        return cls(
            mean,
            enrolled.within_walks.diagonal(),
            np.empty((0, len(mean))),
            np.vstack(
                [_SIZE_SPREAD * mean, min(_FEW_PEOPLE / len(enrolled.templates), 1) * movements]
            ),
            np.empty(0, np.bytes_),
        )

    def adapted_to(self, skeleton: Skeleton) -> Self:
        """From all of Kinect v1's features to those that `skeleton` has."""
        every = pose_code(KINECT_V1.skeleton()).measures
        kept = set(pose_code(skeleton).measures)
        features = np.tile([measure in kept for measure in every], 2)
        carried = _SAME_TRACKER if skeleton.layout == KINECT_V1 else _OTHER_TRACKER
        return replace(
            self,
            mean=self.mean[features],
            window_variance=self.window_variance[features],
            between_walks=carried * self.between_walks[:, features],
            between_people=self.between_people[:, features],
        )


@cache
def shipped_population() -> Population:
    with np.load(POPULATION_FILE) as arrays:
        return from_arrays(Population, dict(arrays))


def _principal_rows(rows: Floats, most: int) -> Floats:
    """At most `most` orthogonal rows with nearly the same scatter."""
    _, lengths, axes = np.linalg.svd(rows, full_matrices=False)
    return np.asarray(lengths[:most, None] * axes[:most], np.float32)
