"""k nearest neighbours on the 25 body measures, the strongest baseline in Kwon and Lee (2020)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from stature.arrays import Floats, Integers
from stature.features import Extractor, Sample
from stature.features.measures import BODY_MEASURES
from stature.identifiers.measure_scaling import fit_measure_scaler
from stature.identifiers.protocol import Identifier, Model, Scores, TrainingSet
from stature.identifiers.scaling import Scaler
from stature.identifiers.search import SearchGrid
from stature.identifiers.settings import setting
from stature.progress import Progress, silent

# The search keeps the earlier of two equal choices, so each list starts with the paper's usual one.
_NEIGHBOURS = (3, 1, 2, 5)
_EXPONENTS = {"cityblock": 1.0, "euclidean": 2.0}
_MINKOWSKI = "minkowski"
_MINKOWSKI_EXPONENTS = (1.0, 0.5, 0.75, 1.5, 2.0, 3.0)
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
    exponent: float
    search: SearchGrid

    def search_grid(self) -> SearchGrid | None:
        return self.search if self.search.axes else None

    def score(self, sample: Sample) -> Scores:
        """Each person's share of the vote."""
        query = self.scaler(sample[BODY_MEASURES]["values"])
        distances = _distances(self.rows, query, self.exponent)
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
        if self.metric == _MINKOWSKI:
            evidence["exponent"] = self.exponent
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
    version = 2

    k: int | None = setting(None, "How many walks vote", within=(1, 50))
    metric: str | None = setting(
        None, "How distance is measured", choices=(*_EXPONENTS, _MINKOWSKI)
    )
    weights: str | None = setting(
        None, "How a vote falls with distance", choices=tuple(_WEIGHT_POWERS)
    )
    exponent: float | None = setting(
        None, "The power of the Minkowski distance; 1 is city block", within=(0.1, 10)
    )

    @property
    def extractors(self) -> tuple[Extractor, ...]:
        return (BODY_MEASURES,)

    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> NeighbourModel:
        measures = data.stack(BODY_MEASURES, "values")
        scaler = fit_measure_scaler(measures, len(measures))
        rows, classes = scaler(measures), data.classes
        tried = self._values_to_try()
        search = _search(tried, rows, classes, seed)
        best: dict[str, Any] = {name: values[0] for name, values in tried.items()} | search.best
        return NeighbourModel(
            data.people,
            scaler,
            rows,
            classes,
            best["k"],
            best["metric"],
            best["weights"],
            _EXPONENTS.get(best["metric"], best["exponent"]),
            search,
        )

    def _values_to_try(self) -> dict[str, Sequence[Any]]:
        """An exponent asks for Minkowski's distance, unless another metric is set."""
        metric = self.metric or (_MINKOWSKI if self.exponent else None)
        exponents = [self.exponent] if self.exponent else _MINKOWSKI_EXPONENTS
        return {
            "metric": [metric] if metric else list(_EXPONENTS),
            "exponent": exponents if metric == _MINKOWSKI else exponents[:1],
            "k": [self.k] if self.k else _NEIGHBOURS,
            "weights": [self.weights] if self.weights else list(_WEIGHT_POWERS),
        }


def _search(
    tried: Mapping[str, Sequence[Any]], rows: Floats, classes: Integers, seed: int
) -> SearchGrid:
    """Try every combination, by leaving out one training walk at a time."""
    queries = np.random.default_rng(seed).permutation(len(rows))[:_MOST_SEARCH_QUERIES]
    hits = []
    for metric, exponent in product(tried["metric"], tried["exponent"]):
        power = _EXPONENTS.get(metric, exponent)
        distances = np.stack([_distances(rows, rows[query], power) for query in queries])
        distances[np.arange(len(queries)), queries] = np.inf
        order = np.argsort(distances, axis=1)[:, :-1]
        for k, weights in product(tried["k"], tried["weights"]):
            voters = classes[order[:, :k]]
            weight = _weigh(np.take_along_axis(distances, order[:, :k], axis=1), weights)
            backing = np.einsum("qab,qb->qa", voters[:, :, None] == voters[:, None], weight)
            winners = voters[np.arange(len(queries)), backing.argmax(axis=1)]
            hits.append(int(np.sum(winners == classes[queries])))
    # Someone's only walk cannot be found once it is left out.
    return SearchGrid.of(tried, hits, int(np.sum(np.bincount(classes)[classes[queries]] > 1)))


def _distances(rows: Floats, query: Floats, exponent: float) -> Floats:
    return np.asarray(np.linalg.norm(rows - query, exponent, axis=1))


def _weigh(distances: Floats, weights: str) -> Floats:
    return np.asarray(np.maximum(distances, 1e-9) ** -float(_WEIGHT_POWERS[weights]))
