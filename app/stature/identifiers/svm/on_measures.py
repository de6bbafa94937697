"""`svm` and `nu-svm` on the 25 body measures: baselines in Kwon and Lee (2020)."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np

from stature.arrays import Floats, Integers
from stature.errors import InsufficientDataError
from stature.features import Extractor, Sample
from stature.features.measures import BODY_MEASURES
from stature.identifiers.measure_scaling import fit_measure_scaler
from stature.identifiers.protocol import Model, Scores, TrainingSet
from stature.identifiers.scaling import Scaler
from stature.identifiers.search import SearchGrid
from stature.identifiers.settings import setting
from stature.identifiers.softmax import softmax
from stature.identifiers.svm.machine import Machine, PairwiseIdentifier
from stature.progress import Progress, Step, counted, silent

# The search keeps the earlier of two equal choices, so each list starts with the usual best.
_GAMMAS = (0.016, 0.004, 0.064)
_COSTS = (100.0, 10.0, 1.0)
_NUS = (0.3, 0.1, 0.6)
_SEARCH_FOLDS = 4
_MOST_SEARCH_PEOPLE = 80
_MOST_SEARCH_WALKS_EACH = 20


@dataclass(frozen=True, eq=False)
class SvmModel(Model):
    scaler: Scaler
    machine: Machine
    penalty: float
    search: SearchGrid

    def search_grid(self) -> SearchGrid | None:
        return self.search if self.search.axes else None

    def score(self, sample: Sample) -> Scores:
        """A softmax of each person's one-vs-one votes."""
        [contests] = self.machine.decide(self.scaler(sample[BODY_MEASURES]["values"][None]))
        evidence = {
            "contests won": np.rint(contests).astype(int),
            "penalty": self.penalty,
            "gamma": self.machine.gamma,
        }
        # Far down a large gallery the softmax is zero. A tiny share of the votes ranks those too.
        values = softmax(contests) + 1e-12 * (contests + 1)
        return Scores(self.people, values / values.sum(), evidence=evidence)


@dataclass(frozen=True)
class _MeasureSvm(PairwiseIdentifier):
    model_type = SvmModel
    version = 2
    most_people = 2000
    penalty_setting: ClassVar[str]

    gamma: float | None = setting(None, "How narrow the kernel is", within=(1e-6, 100))

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return (BODY_MEASURES,)

    @abstractmethod
    def _penalties(self, classes: Integers) -> Sequence[float]:
        """The values of C or nu to choose from."""

    @abstractmethod
    def _estimator(self, penalty: float, gamma: float) -> Any: ...

    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> SvmModel:
        measures = data.stack(BODY_MEASURES, "values")
        scaler = fit_measure_scaler(measures, len(measures))
        rows, classes = scaler(measures), data.classes
        gammas = [self.gamma] if self.gamma else _GAMMAS
        tried = {self.penalty_setting: self._penalties(classes), "gamma": gammas}
        choices = list(product(tried[self.penalty_setting], gammas))
        hits, tested = [0], 0
        if len(choices) > 1:
            searched, folds = _search_folds(data, seed)
            hits = [
                self._count_hits(choice, rows[searched], classes[searched], folds)
                for choice in counted(choices, "Choosing settings", progress)
            ]
            tested = int(np.sum(folds >= 0))
        progress(Step("Training the machine"))
        penalty, gamma = choices[np.argmax(hits)]
        machine = Machine.fit(self._estimator(penalty, gamma), rows, classes)
        return SvmModel(data.people, scaler, machine, penalty, SearchGrid.of(tried, hits, tested))

    def _count_hits(
        self, choice: tuple[float, float], rows: Floats, classes: Integers, folds: Integers
    ) -> int:
        """Cross-validate one choice inside the training side."""
        classes, hits = np.unique(classes, return_inverse=True)[1], 0
        for fold in np.unique(folds[folds >= 0]):
            held = folds == fold
            with suppress(InsufficientDataError):
                machine = Machine.fit(self._estimator(*choice), rows[~held], classes[~held])
                hits += int(np.sum(machine.decide(rows[held]).argmax(axis=1) == classes[held]))
        return hits


@dataclass(frozen=True)
class CostSvm(_MeasureSvm):
    name = "svm"
    title = "Support vector machine"
    summary = (
        "Measures 25 lengths of the body and learns a boundary between every two people. "
        "A baseline from Kwon and Lee (2020)."
    )
    penalty_setting = "c"

    c: float | None = setting(None, "The cost of a training error", within=(0.001, 100_000))

    def _penalties(self, classes: Integers) -> Sequence[float]:
        return [self.c] if self.c else _COSTS

    def _estimator(self, penalty: float, gamma: float) -> Any:
        from sklearn.svm import SVC

        return SVC(C=penalty, gamma=gamma)


@dataclass(frozen=True)
class NuSvm(_MeasureSvm):
    name = "nu-svm"
    title = "Nu support vector machine"
    summary = (
        "Like the support vector machine, but told what share of the walks may lie on the wrong "
        "side of a boundary. A baseline from Kwon and Lee (2020)."
    )
    penalty_setting = "nu"

    nu: float | None = setting(None, "The share of training errors allowed", within=(0.001, 1))

    def _penalties(self, classes: Integers) -> Sequence[float]:
        walks = np.bincount(classes)
        # The most lopsided pair of people sets the largest nu that libsvm can satisfy.
        largest = float(2 * walks.min() / (walks.min() + walks.max()))
        if self.nu and self.nu > largest:
            raise InsufficientDataError(
                f"nu can be at most {np.floor(largest * 1000) / 1000:g} when one person has "
                f"{walks.max()} recordings and another {walks.min()}"
            )
        return [self.nu] if self.nu else [nu * largest for nu in _NUS]

    def _estimator(self, penalty: float, gamma: float) -> Any:
        from sklearn.svm import NuSVC

        return NuSVC(nu=penalty, gamma=gamma)


def _search_folds(data: TrainingSet, seed: int) -> tuple[Integers, Integers]:
    """The walks that the search uses, and the fold that holds each out; -1 for a person's only one.

    Time grows with the square of the people, so a large gallery is sampled. Copies count once.
    """
    walks: dict[int, dict[str, int]] = defaultdict(dict)
    for index, (sample, person) in enumerate(zip(data.samples, data.labels, strict=True)):
        walks[person].setdefault(sample.content_hash, index)
    searched, folds = [], []
    for person in np.random.default_rng(seed).permutation(data.people)[:_MOST_SEARCH_PEOPLE]:
        own = list(walks[person].values())[:_MOST_SEARCH_WALKS_EACH]
        searched += own
        folds += [turn % _SEARCH_FOLDS for turn in range(len(own))] if len(own) > 1 else [-1]
    return np.array(searched), np.array(folds)
