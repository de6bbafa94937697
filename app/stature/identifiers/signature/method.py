"""The `signature` method: fitting is a few matrix products, so it needs no training step."""

from dataclasses import dataclass

import numpy as np

from stature.arrays import Floats
from stature.features import Extractor
from stature.features.signature import SIGNATURE, body_size, signature_windows
from stature.identifiers.protocol import Identifier, TrainingSet
from stature.identifiers.settings import setting
from stature.identifiers.signature.enrolled import Enrolled, without
from stature.identifiers.signature.model import SignatureModel
from stature.identifiers.signature.population import Population, shipped_population
from stature.identifiers.signature.space import Space, Whitening, likeness, pool
from stature.identifiers.signature.strangers import Strangers
from stature.progress import Progress, silent
from stature.skeleton import Skeleton

_PEOPLE_ENOUGH_TO_CALIBRATE = 30
"""Fewer may all happen to be unalike, which would leave the threshold too low."""


@dataclass(frozen=True)
class Signature(Identifier):
    name = "signature"
    title = "Body and gait signature"
    summary = (
        "Compares the distances between all joints, and how they swing, after learning from the "
        "enrolled walks what varies within one person. Works from one walk, with no training."
    )
    model_type = SignatureModel
    version = 4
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
    whitening, whitened = _fit_space(enrolled, data.skeleton, prior)
    space = whitened.after(whitening)
    strangers = Strangers.estimate(enrolled, whitening, whitened, drawn=prior is not None)
    if enrolled.repeats and len(data.people) < _PEOPLE_ENOUGH_TO_CALIBRATE:
        strangers = strangers.kept_from(_own_likeness(data, prior), len(data.people))
    return SignatureModel(
        data.people,
        space,
        space(enrolled.templates),
        body_size(enrolled.templates, data.skeleton),
        strangers,
        enrolled.walks_each,
        np.bincount(enrolled.classes, enrolled.seconds).astype(float),
    )


def _fit_space(
    enrolled: Enrolled, skeleton: Skeleton, prior: Population | None
) -> tuple[Whitening, Space]:
    population = prior.adapted_to(skeleton) if prior else Population.assumed(enrolled)
    whitening = Whitening.fit(enrolled, population)
    templates = whitening(enrolled.templates)
    return whitening, Space.fit(templates, whitening.population, enrolled.walks_each)


def _own_likeness(data: TrainingSet, prior: Population | None) -> Floats:
    """How well a window, and a walk, usually fit their own person, shape (2,).

    A space flatters the walks that it was fitted on, so each person's last is held out.
    """
    classes = data.classes
    walks = (np.flatnonzero(classes == person) for person in range(len(data.people)))
    held_out = [int(own[-1]) for own in walks if len(own) > 1]
    rest = Enrolled.of(without(data, held_out))
    whitening, whitened = _fit_space(rest, data.skeleton, prior)
    space = whitened.after(whitening)
    usual = np.empty((len(held_out), 2))
    for row, walk in zip(usual, held_out, strict=True):
        windows = space(signature_windows(data.samples[walk]))
        own = space(rest.templates[classes[walk]])
        row[:] = np.median(likeness(windows, own)), likeness(pool(windows), own)
    return np.asarray(np.median(usual, axis=0))
