"""One identifier under the paper's three names, which differ only in one setting's default."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from stature.arrays import Floats
from stature.features import Extractor
from stature.features.links import LINK_STATISTICS, LINKS
from stature.identifiers.fusion.face_check import FaceCheck
from stature.identifiers.fusion.model import FusionModel
from stature.identifiers.fusion.sparse import FaceDictionary
from stature.identifiers.fusion.weights import Unreliable, correlate, correlation_weights
from stature.identifiers.protocol import Identifier, TrainingSet
from stature.identifiers.settings import setting
from stature.progress import Progress, silent


def _unreliable(default: Unreliable) -> Any:
    meaning = "What becomes of a link whose joints are not tracked"
    return setting(default.value, meaning, choices=tuple(rule.value for rule in Unreliable))


@dataclass(frozen=True)
class Fusion(Identifier):
    name = "cwa"
    title = "Face and body"
    summary = (
        "Adds the face, where there is one, to 14 lengths of the body, and gives most weight to "
        "the lengths that least repeat the others. From Gharghabi et al. (2016)."
    )
    model_type = FusionModel
    fewest_people = 1
    weighs_links = True

    face_weight: float = setting(
        0.7, "The face's share: 0 for the body alone, 1 for the face alone", within=(0, 1)
    )
    weights: str = setting(
        "correlation", "How the links share the body's weight", choices=("correlation", "equal")
    )
    unreliable: str = _unreliable(Unreliable.KEEP)
    least_deviation: float = setting(
        1.0, "The least that a link's length is taken to vary, in mm", within=(0.1, 200)
    )

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return (LINK_STATISTICS,)

    @property
    def uses_faces(self) -> bool:
        return self.face_weight > 0

    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> FusionModel:
        people = data.people
        means, deviations = _gaussians(data)
        correlation = correlate(means)
        equal = np.full(len(LINKS), 1 / len(LINKS))
        crops = {
            index: data.faces[person]
            for index, person in enumerate(people.tolist())
            if self.uses_faces and len(data.faces.get(person, ()))
        }
        dictionary = FaceDictionary.fit(crops, len(people), progress)
        return FusionModel(
            people,
            means,
            np.maximum(deviations, self.least_deviation / 1000),
            correlation,
            equal if self.weights == "equal" else correlation_weights(correlation),
            Unreliable(self.unreliable),
            self.face_weight,
            dictionary,
            FaceCheck.fit(dictionary, crops),
        )


@dataclass(frozen=True)
class ReliableFeaturesFusion(Fusion):
    name = "rcwa-rf"
    title = "Face and tracked links"
    summary = (
        "Like face and body, but in each frame leaves out the lengths whose joints the sensor "
        "could not see. For people who sit or are partly hidden. From Gharghabi et al. (2016)."
    )

    unreliable: str = _unreliable(Unreliable.DROP)


@dataclass(frozen=True)
class AllFeaturesFusion(Fusion):
    name = "rcwa-af"
    title = "Face and all links"
    summary = (
        "Like face and body, but trusts a length that the sensor guessed only as far as it saw "
        "the rest of the body. For people who sit or are partly hidden. "
        "From Gharghabi et al. (2016)."
    )

    unreliable: str = _unreliable(Unreliable.SCALE)


def _gaussians(data: TrainingSet) -> tuple[Floats, Floats]:
    """Each person's mean and deviation of each link, with all their recordings counting alike."""
    means, variances = (data.stack(LINK_STATISTICS, key) for key in ("mean", "variance"))
    sums = np.zeros((2, len(data.people), len(LINKS)))
    np.add.at(sums[0], data.classes, means)
    np.add.at(sums[1], data.classes, variances + means**2)
    mean, mean_square = sums / np.bincount(data.classes)[:, None]
    return mean, np.sqrt(np.maximum(mean_square - mean**2, 0))
