"""Auditing a gallery for mislabelled walks and for people who are enrolled twice."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from stature.features import Sample
from stature.identifiers.decision import Strictness
from stature.identifiers.protocol import Evidence, TrainingSet
from stature.identifiers.verifier import Verifier, VerifierModel
from stature.progress import Progress, silent
from stature.threads import in_threads

_FOLDS = 4
_FEWEST_TO_SCREEN = 400
"""A model that has seen fewer walks bends to each too far for a glance to clear it."""
_LEAST_LEAD, _LEAD_PER_LOG_PERSON = 0.6, 0.17
_UNMISTAKABLE_DEVIATIONS = 4.0
_DISAGREEING_DEVIATIONS = 1.0
"""A walk disagrees with a person's others if about one stranger in six would fit them better."""


@dataclass(frozen=True)
class Doubt:
    """Why a walk may not be of the person whom it is filed under.

    Attributes:
        reason: In words for the user. It names nobody.
        other: Who it fits instead; None if it only disagrees with the person's other walks.
    """

    reason: str
    other: int | None = None


@dataclass(frozen=True)
class Misfit:
    """A walk that would have raised a doubt, had it been enrolled last.

    Attributes:
        sample: Its position in the training set.
        nearest: Whom it fits best, even if too poorly to be named.
        severity: By how much that person's log ratio exceeds its own person's.
    """

    sample: int
    doubt: Doubt
    nearest: int
    severity: float


@dataclass(frozen=True)
class LookAlikes:
    """Two people who may be one, and their similarity in deviations above two strangers'."""

    first: int
    second: int
    similarity: float


def doubt_about(sample: Sample, person: int, model: VerifierModel) -> Doubt | None:
    """Why a walk may not be of `person`, who may be new to the model; None if there is no doubt."""
    return _doubt(model.weigh(sample), person, model)


def find_misfits(
    data: TrainingSet, verifier: Verifier, fitted: VerifierModel, progress: Progress = silent
) -> list[Misfit]:
    """The walks that may be mislabelled, by cross-validation. The most suspect come first.

    A model fitted on a mislabelled walk would accept it, so each is tested on a model fitted
    without it. People with a single walk are not tested.

    Args:
        fitted: The gallery's model. It clears the walks that plainly fit, and a fold that has
            no others needs no fit.
    """
    classes = data.classes
    folds = np.empty_like(classes)
    folds[np.argsort(classes, kind="stable")] = np.arange(len(classes)) % _FOLDS
    folds[np.bincount(classes)[classes] == 1] = -1
    is_suspect = folds >= 0
    if len(classes) >= _FEWEST_TO_SCREEN:
        is_suspect &= ~fitted.fit_plainly(data)

    def misfits_in(fold: int) -> list[Misfit]:
        model = verifier.fit(data.without(np.flatnonzero(folds == fold).tolist()))
        tested = np.flatnonzero(is_suspect & (folds == fold)).tolist()
        return [misfit for at in tested if (misfit := _misfit(data, at, model))]

    needed = np.unique(folds[is_suspect]).tolist()
    found = in_threads(misfits_in, needed, "Checking recordings", progress)
    return sorted(chain(*found), key=lambda misfit: -misfit.severity)


def find_look_alikes(model: VerifierModel) -> list[LookAlikes]:
    """The pairs who look like one person enrolled twice. The most alike come first.

    A model fitted on both learns what tells them apart, so their similarity alone is modest. What
    gives them away is that each is the other's nearest, by a clear margin over the next.
    """
    people = len(model.people)
    if people < 2:
        return []
    similarities = model.similarities_between()
    np.fill_diagonal(similarities, -np.inf)
    nearest = similarities.argmax(axis=1)
    runners_up = np.maximum(np.partition(similarities, -2, axis=1)[:, -2], 0)
    leads = similarities[np.arange(people), nearest] - (runners_up + runners_up[nearest]) / 2
    is_paired = (nearest[nearest] == np.arange(people)) & (
        leads >= _LEAST_LEAD + _LEAD_PER_LOG_PERSON * np.log(people)
    )
    alike = similarities >= _UNMISTAKABLE_DEVIATIONS + _LEAD_PER_LOG_PERSON * np.log(people)
    alike[is_paired, nearest[is_paired]] = True
    found = [
        LookAlikes(
            int(model.people[first]), int(model.people[second]), float(similarities[first, second])
        )
        for first, second in np.argwhere(np.triu(alike, 1))
    ]
    return sorted(found, key=lambda pair: -pair.similarity)


def _misfit(data: TrainingSet, position: int, model: VerifierModel) -> Misfit | None:
    evidence, person = model.weigh(data.samples[position]), int(data.labels[position])
    if not (doubt := _doubt(evidence, person, model)):
        return None
    ratios = evidence.log_ratios
    severity = float(ratios.max() - ratios[model.index_of(person)])
    return Misfit(position, doubt, int(model.people[ratios.argmax()]), severity)


def _doubt(evidence: Evidence, person: int, model: VerifierModel) -> Doubt | None:
    best = int(model.people[evidence.log_ratios.argmax()])
    if best != person and evidence.log_ratios.max() >= Strictness.STANDARD.least_log_ratio(
        len(model.people)
    ):
        return Doubt("it fits another enrolled person better", best)
    is_known = person in model.people
    if is_known and evidence.similarities[model.index_of(person)] < _DISAGREEING_DEVIATIONS:
        return Doubt("it disagrees with this person's other walks")
    return None
