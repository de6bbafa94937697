"""The shipped prior: statistics of public data sets, which hold no one person's signature."""

from collections.abc import Set
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stature.arrays import Floats
from stature.features.frame_encoder import is_encoded
from stature.features.signature_poses import pose_code
from stature.identifiers.signature.calibration import Calibration
from stature.identifiers.signature.enrolled import Enrolled, principal_rows
from stature.named_arrays import load_arrays
from stature.skeleton import AZURE, KINECT_V2, LAYOUTS, Skeleton
from stature_resources import FOLDER

PRIOR_FILE = FOLDER / "prior.npz"

TRACKER_KINDS = dict.fromkeys(LAYOUTS.values(), "structured light") | {
    KINECT_V2: "time of flight",
    AZURE: "time of flight",
}
"""Each layout's kind of tracker, whose error is most of what changes between recordings.

Trackers for which there are no public recordings are taken to be of the noisier kind.
"""

PEOPLE_AXES = 64
_SIZE_SPREAD = 0.05
"""The standard deviation of adults' height, as a share of it."""


@dataclass(frozen=True, eq=False)
class Part:
    """Statistics from one lab's recordings, whose content hashes are in `hashes`."""

    lab: str
    hashes: NDArray[np.bytes_]

    @cached_property
    def recordings(self) -> frozenset[str]:
        return frozenset(self.hashes.astype(str).tolist())


@dataclass(frozen=True, eq=False)
class Population(Part):
    """How people's signatures differ, on every feature.

    Attributes:
        mean: Shape (features,).
        window_variance: Within one walk, shape (features,).
        between_walks: Rows whose scatter is the covariance of one person's walks.
        between_people: Rows whose scatter is the covariance of people.
    """

    mean: Floats
    window_variance: Floats
    between_walks: Floats
    between_people: Floats


@dataclass(frozen=True, eq=False)
class ChangePrior(Part):
    """How one person's levels and spreads change with gait, activity and viewpoint.

    Attributes:
        rows: Their scatter is the covariance of that change.
    """

    tracker: str
    rows: Floats


@dataclass(frozen=True, eq=False)
class Expectation:
    """The prior for one gallery: on its features, and scaled to the size of its bodies."""

    window_variance: Floats
    between_walks: Floats
    between_people: Floats
    change: Floats


@dataclass(frozen=True, eq=False)
class Prior:
    """The covariances and calibrations that were learned from public data sets.

    Attributes:
        populations: One, or none if it is withheld. The encoder learned from the same people.
        calibrations: One fitted on every lab, and then one without each of them.
    """

    populations: tuple[Population, ...]
    changes: tuple[ChangePrior, ...]
    calibrations: tuple[Calibration, ...]

    def labs_that_saw(self, hashes: Set[str]) -> list[str]:
        parts = (*self.populations, *self.changes)
        return [part.lab for part in parts if not part.recordings.isdisjoint(hashes)]

    def without(self, labs: Set[str]) -> Self:
        """The prior without these labs' data. The calibration can leave out only one of them."""
        return replace(
            self,
            populations=tuple(each for each in self.populations if each.lab not in labs),
            changes=tuple(each for each in self.changes if each.lab not in labs),
            calibrations=tuple(each for each in self.calibrations if each.left_out in labs)
            or self.calibrations,
        )

    def expectation(self, enrolled: Enrolled, skeleton: Skeleton) -> Expectation:
        columns = pose_code(skeleton).signature_columns
        mean = enrolled.templates.mean(axis=0)
        labs = [each for each in self.changes if each.tracker == TRACKER_KINDS[skeleton.layout]]
        rows = (each.rows[:, columns] / len(labs) ** 0.5 for each in labs)
        change = np.vstack([np.zeros(len(columns)), *rows])
        change = np.pad(change, [(0, 0), (0, len(mean) - len(columns))])
        if not self.populations:
            return _assumed(enrolled, change)

        [population] = self.populations
        size = np.linalg.norm(mean[: len(columns)]) / np.linalg.norm(population.mean[columns])
        if is_encoded(skeleton):
            columns = np.arange(len(mean))
        return Expectation(
            size**2 * population.window_variance[columns],
            size * population.between_walks[:, columns],
            size * population.between_people[:, columns],
            size * change,
        )


@cache
def shipped_prior() -> Prior:
    return load_arrays(Prior, PRIOR_FILE)


def _assumed(enrolled: Enrolled, change: Floats) -> Expectation:
    """The fallback with no population: people differ in size and in what varies within a walk."""
    mean = enrolled.templates.mean(axis=0)
    return Expectation(
        np.einsum("wf,wf->f", enrolled.windows, enrolled.windows),
        np.zeros((1, len(mean))),
        np.vstack([_SIZE_SPREAD * mean, principal_rows(enrolled.windows, PEOPLE_AXES)]),
        change,
    )
