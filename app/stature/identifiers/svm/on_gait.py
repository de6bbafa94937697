"""`svm-fcm`: the fusion of a classifier and a clustering of steps, from Sinha et al. (2014)."""

from dataclasses import dataclass

import numpy as np

from stature.arrays import Floats, Integers
from stature.errors import InsufficientDataError
from stature.features import Extractor, Sample
from stature.features.gait import GAIT_FEATURES, GAIT_HEIGHT
from stature.identifiers.cluster_map import ClusterMap
from stature.identifiers.protocol import Model, Scores, TrainingSet
from stature.identifiers.scaling import Scaler
from stature.identifiers.settings import setting
from stature.identifiers.svm.fusion import combine, fuzzy_c_means, nearest_centres
from stature.identifiers.svm.machine import Machine, PairwiseIdentifier
from stature.progress import Progress, Step, silent

_USUAL_HEIGHT_METRES = (1.346, 1.905)
"""The paper's 4 ft 5 in to 6 ft 3 in. A half cycle outside it counts as noise."""
_MOST_STEPS_EACH = 200


@dataclass(frozen=True, eq=False)
class GaitFusionModel(Model):
    """An SVM and fuzzy c-means clusters over half gait cycles.

    Someone enrolled without a single step is among the people, and always scores zero.

    Attributes:
        walkers: The places in `people` of the machine's classes, shape (walkers,).
        centres: Shape (clusters, 46).
        clusters: The cluster that holds most of each walker's steps, shape (walkers,).
        steps, noisy_steps: How many half cycles were enrolled, and how many of them are noise.
    """

    scaler: Scaler
    machine: Machine
    walkers: Integers
    centres: Floats
    clusters: Integers
    steps: int
    noisy_steps: int
    fusion: bool
    flattened: ClusterMap

    def cluster_map(self) -> ClusterMap:
        return self.flattened

    def score(self, sample: Sample) -> Scores:
        """The joint mass on each person; without fusion, their share of the half cycles."""
        steps = sample[GAIT_FEATURES]["values"]
        if not len(steps):
            raise InsufficientDataError("it shows no whole step, and svm-fcm needs walking")
        rows = self.scaler(steps)
        contests = np.full((len(rows), len(self.people)), -1.0)
        contests[:, self.walkers] = self.machine.decide(rows)
        masses = _shares(contests.argmax(axis=1), len(self.people))
        evidence = {"half cycles": len(steps), "SVM mass": masses}

        if self.fusion:
            noise = (self.noisy_steps + _count_noisy(steps)) / (self.steps + len(steps))
            shares = _shares(nearest_centres(rows, self.centres), len(self.centres))
            cluster_masses = np.zeros(len(self.people))
            cluster_masses[self.walkers] = (1 - noise) * shares[self.clusters]
            masses, conflict = combine(masses, cluster_masses, noise)
            evidence |= {"cluster mass": cluster_masses, "noise mass": noise, "conflict": conflict}

        # Most people get no vote. A tiny term from the pairwise wins ranks them and breaks ties.
        values = masses + 1e-9 * (contests.mean(axis=0) + 1) / len(self.people)
        return Scores(self.people, values / values.sum(), evidence=evidence)


@dataclass(frozen=True)
class GaitFusion(PairwiseIdentifier):
    name = "svm-fcm"
    title = "Gait fusion"
    summary = (
        "Describes every step with 46 numbers, lets each step vote for a person, and weighs the "
        "votes by the kind of gait that the steps resemble. Needs walking. "
        "The method of Sinha et al. (2014)."
    )
    model_type = GaitFusionModel
    version = 2
    most_people = 500

    fusion: bool = setting(True, "Weigh the votes by the clusters")
    clusters: int = setting(3, "Kinds of gait", within=(2, 20))
    fuzzifier: float = setting(2.0, "How much the clusters overlap", within=(1.1, 5))
    c: float = setting(10.0, "The cost of a training error", within=(0.001, 100_000))
    gamma: float = setting(0.02, "How narrow the kernel is", within=(1e-6, 100))

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return (GAIT_FEATURES,)

    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> GaitFusionModel:
        from sklearn.svm import SVC

        rng = np.random.default_rng(seed)
        steps, owners = _gather_steps(data, rng)
        walkers, classes = np.unique(owners, return_inverse=True)
        if len(walkers) < self.fewest_people:
            raise InsufficientDataError(
                f"{self.name} needs at least {self.fewest_people} people who walk in their "
                f"recordings, and steps were found for {len(walkers)}"
            )
        scaler = Scaler.fit(steps)
        rows = scaler(steps)

        progress(Step("Clustering the steps"))
        centres = fuzzy_c_means(rows, self.clusters, self.fuzzifier, rng)
        tally = np.zeros((len(walkers), self.clusters), int)
        nearest = nearest_centres(rows, centres)
        np.add.at(tally, (classes, nearest), 1)
        clusters = tally.argmax(axis=1)

        progress(Step("Training the machine"))
        return GaitFusionModel(
            data.people,
            scaler,
            Machine.fit(SVC(C=self.c, gamma=self.gamma), rows, classes),
            walkers,
            centres,
            clusters,
            len(steps),
            _count_noisy(steps),
            self.fusion,
            ClusterMap.of(rows, data.people[owners], nearest, centres, clusters),
        )


def _gather_steps(data: TrainingSet, rng: np.random.Generator) -> tuple[Floats, Integers]:
    """The enrolled half cycles and each one's class; a sample of them, for someone with many."""
    walks = [sample[GAIT_FEATURES]["values"] for sample in data.samples]
    owners = np.repeat(data.classes, [len(walk) for walk in walks])
    own = (np.flatnonzero(owners == person) for person in range(len(data.people)))
    kept = np.sort(np.concatenate([rng.permutation(each)[:_MOST_STEPS_EACH] for each in own]))
    return np.concatenate(walks)[kept].astype(float), owners[kept]


def _shares(choices: Integers, options: int) -> Floats:
    return np.bincount(choices, minlength=options) / len(choices)


def _count_noisy(steps: Floats) -> int:
    shortest, tallest = _USUAL_HEIGHT_METRES
    heights = steps[:, GAIT_HEIGHT]
    return int(np.count_nonzero((heights < shortest) | (heights > tallest)))
