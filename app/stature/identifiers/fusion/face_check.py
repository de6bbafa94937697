"""Open-set check of a face against an impostor distribution, with no impostors from the user.

The log of the distance between two different people's faces is close to a normal variable, with
much the same mean and spread whatever the light, size, blur or noise. A face is accepted as a
person's when its distance lies far enough into that distribution's lower tail.
"""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from stature.arrays import Floats, Pixels
from stature.features.face_descriptors import describe_face, spread_evenly
from stature.identifiers.fusion.sparse import FaceDictionary

USUAL_STRANGERS = NormalDist(-0.13, 0.145)
"""The least favourable of the conditions that `tests.benchmarks.fusion calibration` measures."""

_CALIBRATION_FACES = 100
_LOOK_ALIKE_MARGIN = 0.6
"""In spreads. People who look alike are commoner than the normal distribution's tail allows."""
_LEAD = 1.0
"""By how many spreads a face must be closer to one person than to any other."""


@dataclass(frozen=True)
class FaceCheck:
    """The mean and the spread of the log distance from a stranger's face to an enrolled one."""

    mean: float
    spread: float

    @classmethod
    def fit(cls, dictionary: FaceDictionary, crops: Mapping[int, Sequence[Pixels]]) -> Self:
        """The usual impostor distribution, made stricter if the gallery's people are more alike."""
        if len(crops) < 2:
            return cls(USUAL_STRANGERS.mean, USUAL_STRANGERS.stdev)
        logs = log_distances_between_people(dictionary, crops)
        # Quantiles, so that one person enrolled twice does not get every face rejected.
        low, middle = np.quantile(logs, [NormalDist().cdf(-1), 0.5]).tolist()
        return cls(min(middle, USUAL_STRANGERS.mean), max(middle - low, USUAL_STRANGERS.stdev))

    def similarity(self, dictionary: FaceDictionary, faces: Floats) -> Floats:
        """The z-normed similarity of one body's faces to each person; higher is closer.

        Args:
            faces: Descriptors, shape (faces, framings, length).

        Returns:
            Shape (people,); minus infinity for people without faces.
        """
        nearest = np.full((len(faces), dictionary.people), np.inf)
        for row, face in zip(nearest, faces, strict=True):
            np.minimum.at(row, dictionary.owners, dictionary.distances(face))
        return np.asarray((self.mean - np.log(nearest).mean(axis=0)) / self.spread)


def log_distances_between_people(
    dictionary: FaceDictionary, crops: Mapping[int, Sequence[Pixels]]
) -> Floats:
    """Impostor log distances: from a sample of the crops to every face of the other people."""
    owned = [(owner, crop) for owner, each in crops.items() for crop in each]
    distances = [
        dictionary.distances(describe_face(crop))[dictionary.owners != owner]
        for owner, crop in spread_evenly(owned, _CALIBRATION_FACES)
    ]
    return np.asarray(np.log(np.concatenate(distances)))


def threshold(chance: float, faces: int) -> float:
    """The similarity threshold for a false-accept rate, Bonferroni-corrected over the faces."""
    return _LOOK_ALIKE_MARGIN - NormalDist().inv_cdf(chance / faces)


def log_share_reaching(similarity: float) -> float:
    """The log of the share of impostors who reach this similarity to one enrolled face."""
    share = math.erfc((similarity - _LOOK_ALIKE_MARGIN) / math.sqrt(2)) / 2
    return math.log(max(share, sys.float_info.min))


def stands_out(similarity: Floats) -> bool:
    """Whether the closest person is clearly closer than the next."""
    best, *others = np.sort(similarity)[::-1][:2]
    return all(best - other >= _LEAD for other in others)
