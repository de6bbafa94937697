"""k nearest neighbours on the 25 body measures, the strongest baseline in Kwon and Lee (2020)."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from stature.arrays import Floats, Integers
from stature.features import Extractor, Sample
from stature.features.measures import BODY_MEASURES
from stature.identifiers.measure_scaling import fit_measure_scaler
from stature.identifiers.protocol import Identifier, Model, Scores, TrainingSet
from stature.identifiers.scaling import Scaler
from stature.identifiers.settings import setting
from stature.progress import Progress, silent

# The search keeps the earlier of two equal choices, so each list starts with the paper's usual one.
_NEIGHBOURS = (3, 1, 2, 5)
_METRIC_ORDERS = {"cityblock": 1, "euclidean": 2}
_WEIGHT_POWERS = {"squared-inverse": 2, "inverse": 1, "equal": 0}
_MOST_SEARCH_QUERIES = 800


@dataclass(frozen=True, eq=False)
class NeighbourModel(Model):
    scaler: Scaler
    rows: Floats
    classes: Integers
    k: int
    metric: str
    weights: str

    def score(self, sample: Sample) -> Scores:
        """Each person's share of the vote."""
        distances = _distances(self.rows, self.scaler(sample[BODY_MEASURES]["values"]), self.metric)
        nearest = np.argsort(distances)[: self.k]
        weights = _weigh(distances[nearest], self.weights)
        votes = np.bincount(self.classes[nearest], weights, len(self.people))
        closest = np.full(len(self.people), np.inf)
        np.minimum.at(closest, self.classes, distances)
        # Most people get no vote. A tiny term from the distance ranks them and breaks ties.
        values = votes / votes.sum() + 1e-6 / (1 + closest)
        evidence = {
            "distance": closest,
            "k": self.k,
            "metric": self.metric,
            "weights": self.weights,
        }
        return Scores(self.people, values / values.sum(), evidence=evidence)


@dataclass(frozen=True)
class NearestNeighbours(Identifier):
    name = "knn"
    title = "Nearest neighbours"
    summary = (
        "Measures 25 lengths of the body and lets the most similar enrolled walks vote. "
        "A baseline from Kwon and Lee (2020)."
    )
    model_type = NeighbourModel

    k: int | None = setting(None, "How many walks vote", within=(1, 50))
    metric: str | None = setting(None, "How distance is measured", choices=tuple(_METRIC_ORDERS))
    weights: str | None = setting(
        None, "How a vote falls with distance", choices=tuple(_WEIGHT_POWERS)
    )

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return (BODY_MEASURES,)

    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> NeighbourModel:
        measures = data.stack(BODY_MEASURES, "values")
        scaler = fit_measure_scaler(measures, len(measures))
        rows, classes = scaler(measures), data.classes
        return NeighbourModel(
            data.people, scaler, rows, classes, *self._search(rows, classes, seed)
        )

    def _search(self, rows: Floats, classes: Integers, seed: int) -> tuple[int, str, str]:
        """Choose the settings left open, by leaving out one training walk at a time."""
        neighbours = [self.k] if self.k else _NEIGHBOURS
        queries = np.random.default_rng(seed).permutation(len(rows))[:_MOST_SEARCH_QUERIES]
        hits = {}
        for metric in [self.metric] if self.metric else _METRIC_ORDERS:
            distances = np.stack([_distances(rows, rows[query], metric) for query in queries])
            distances[np.arange(len(queries)), queries] = np.inf
            order = np.argsort(distances, axis=1)[:, :-1]
            for k, weights in product(
                neighbours, [self.weights] if self.weights else _WEIGHT_POWERS
            ):
                voters = classes[order[:, :k]]
                weight = _weigh(np.take_along_axis(distances, order[:, :k], axis=1), weights)
                backing = np.einsum("qab,qb->qa", voters[:, :, None] == voters[:, None], weight)
                winners = voters[np.arange(len(queries)), backing.argmax(axis=1)]
                hits[k, metric, weights] = int(np.sum(winners == classes[queries]))
        return max(hits, key=hits.__getitem__)


def _distances(rows: Floats, query: Floats, metric: str) -> Floats:
    return np.asarray(np.linalg.norm(rows - query, _METRIC_ORDERS[metric], axis=1))


def _weigh(distances: Floats, weights: str) -> Floats:
    return np.asarray(np.maximum(distances, 1e-9) ** -float(_WEIGHT_POWERS[weights]))
