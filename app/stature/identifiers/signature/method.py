"""The `signature` method and the verifier. Fitting is a few matrix products: no training step."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from stature.arrays import Floats
from stature.features import Extractor
from stature.features.frame_encoder import is_encoded
from stature.features.signature import SIGNATURE, WINDOW_SECONDS
from stature.features.signature_poses import pose_code
from stature.identifiers.protocol import Identifier, TrainingSet
from stature.identifiers.settings import setting
from stature.identifiers.signature.comparison import Templates
from stature.identifiers.signature.enrolled import Enrolled
from stature.identifiers.signature.impostors import Impostors
from stature.identifiers.signature.model import SignatureModel
from stature.identifiers.signature.prior import PRIOR_FILE, Expectation, Prior, shipped_prior
from stature.identifiers.signature.space import (
    AS_ENROLLED,
    HYPOTHESES,
    Hypothesis,
    Space,
    fit_space,
    own_spreads,
)
from stature.identifiers.verifier import Verifier
from stature.progress import Progress, silent
from stature.threads import in_threads
from stature.words import list_some

_FEWEST_TO_MEASURE_IMPOSTORS = 3
_PEOPLE_ENOUGH_TO_CALIBRATE = 10
"""Fewer may all happen to be unalike, which would make strangers seem further off than they are."""
_STEADY_NOISE = 0.55
_SETTLED_SECONDS = 20.0
"""Watching for longer than this no longer changes a signature."""


@dataclass(frozen=True)
class Signature(Identifier):
    name = "signature"
    title = "Body and gait signature"
    summary = (
        "Compares the distances between all joints, and how they swing, allowing for what changes "
        "within one person. Works from one walk, with no training."
    )
    model_type = SignatureModel
    version = 7
    fewest_people = 1
    is_thread_safe = True
    shipped_files = (PRIOR_FILE,)

    prior: bool = setting(True, "Whether to lean on built-in statistics of how people differ")
    encoder: bool = setting(True, "Whether to use the built-in network on Kinect v1's frames")

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return (SIGNATURE,)

    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> SignatureModel:
        prior = shipped_prior()
        prior = prior.without(set(prior.labs_that_saw(data.held_out)))
        if not self.prior:
            prior = Prior((), (), prior.calibrations)
        return fit_signatures(data, prior, encoder=self.encoder)

    def withheld(self, held_out: Set[str]) -> str:
        labs = shipped_prior().labs_that_saw(held_out) if self.prior else []
        if not labs:
            return ""
        return (
            "signature and the stranger check ran without the part of their prior that was fitted "
            f"on some of these recordings ({list_some(labs)})"
        )


@dataclass(frozen=True)
class SignatureVerifier(Verifier, Signature):
    title = "Stranger check"
    summary = (
        "Works out the chance of each candidate and of someone else, and so decides for every "
        "method whether a name is given."
    )

    @property
    def ranker(self) -> Identifier:
        return Signature(self.prior, self.encoder)

    fit = Signature.fit


def fit_signatures(data: TrainingSet, prior: Prior, *, encoder: bool = True) -> SignatureModel:
    enrolled = Enrolled.of(data)
    expected = prior.expectation(enrolled, data.skeleton)
    is_embedded = encoder and prior.populations and is_encoded(data.skeleton)
    views = HYPOTHESES if is_embedded else HYPOTHESES[:-1]

    def fit_view(view: Hypothesis) -> tuple[Space, Impostors, Floats]:
        space, population = fit_space(view, enrolled, expected)
        templates, spreads = Templates(space), own_spreads(view, space, enrolled)
        own_fit = (
            _genuine_similarity(data, expected, templates, spreads) if view is AS_ENROLLED else 0.0
        )
        impostors = Impostors.estimate(view, templates, population, enrolled, spreads, own_fit)
        return space, impostors, view.handicap * templates.window_similarity(spreads)

    spaces, impostors, handicaps = zip(*in_threads(fit_view, views), strict=True)
    return SignatureModel(
        data.people,
        spaces,
        impostors,
        prior.calibrations[0],
        np.array(handicaps, np.float32),
        enrolled.templates.astype(np.float32),
        pose_code(data.skeleton).rigid,
        float(np.clip(np.median(enrolled.seconds), WINDOW_SECONDS, _SETTLED_SECONDS)),
        1 / float(np.median(enrolled.walks_each)),
        bool(prior.populations) or len(data.people) >= _FEWEST_TO_MEASURE_IMPOSTORS,
    )


def _genuine_similarity(
    data: TrainingSet, expected: Expectation, templates: Templates, spreads: Floats
) -> float:
    """The median genuine similarity in a small gallery; otherwise 0.

    Walks that a space was fitted on score too high, so each person's last is held out.
    """
    if len(data.people) >= _PEOPLE_ENOUGH_TO_CALIBRATE:
        return 0.0
    walks = (np.flatnonzero(data.labels == person) for person in data.people)
    held_out = [int(own[-1]) for own in walks if len(own) > 1]
    if not held_out:
        if (
            len(data.people) >= _FEWEST_TO_MEASURE_IMPOSTORS
            or templates.space.noise > _STEADY_NOISE
        ):
            return 0.0
        # Nothing can be measured, and the prior knows no tracker so steady. The similarity of
        # single windows is then the safe guess.
        return float(templates.window_similarity(spreads).mean())
    space, _ = fit_space(AS_ENROLLED, Enrolled.of(data.without(held_out)), expected)
    signatures = [data.samples[walk][SIGNATURE] for walk in held_out]
    blocks = np.stack([each["mean"] + each["blocks"] for each in signatures])
    compared = Templates(space).compare(blocks, np.stack([each["weights"] for each in signatures]))
    return float(np.median(compared.similarity[range(len(held_out)), 0, data.classes[held_out]]))
