"""The `signature` method: fitting is a few matrix products, so it needs no training step."""

from dataclasses import dataclass

import numpy as np

from stature.features import Extractor
from stature.features.signature import SIGNATURE
from stature.identifiers.protocol import Identifier, TrainingSet
from stature.identifiers.settings import setting
from stature.identifiers.signature.enrolled import Enrolled
from stature.identifiers.signature.model import SignatureModel
from stature.identifiers.signature.population import Population, shipped_population
from stature.identifiers.signature.space import Space, Whitening
from stature.identifiers.signature.strangers import Strangers
from stature.progress import Progress, silent


@dataclass(frozen=True)
class Signature(Identifier):
    name = "signature"
    title = "Body and gait signature"
    summary = (
        "Compares the distances between all joints, and how they swing, after learning from the "
        "enrolled walks what varies within one person. Works from one walk, with no training."
    )
    model_type = SignatureModel
    fewest_people = 1

    prior: bool = setting(True, "Whether to lean on built-in statistics of how people differ")

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return (SIGNATURE,)

    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> SignatureModel:
        return fit_signatures(data, shipped_population() if self.prior else None)


def fit_signatures(data: TrainingSet, prior: Population | None) -> SignatureModel:
    """Fit with a population that has all of Kinect v1's features, or from the gallery alone."""
    enrolled = Enrolled.of(data)
    population = prior.narrowed_to(data.skeleton) if prior else Population.assumed(enrolled)
    whitening = Whitening.fit(enrolled, population)
    whitened = Space.fit(whitening(enrolled.templates), whitening.population, len(data.people))
    space = whitened.after(whitening)
    return SignatureModel(
        data.people,
        space,
        space(enrolled.templates).astype(np.float32),
        Strangers.estimate(enrolled, whitening, whitened, drawn=prior is not None),
        enrolled.walks_each,
        np.bincount(enrolled.classes, enrolled.seconds).astype(float),
    )
