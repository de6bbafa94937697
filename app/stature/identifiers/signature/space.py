"""The space in which signatures are compared: one person's lie close, and people lie apart."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.identifiers.signature.enrolled import Enrolled
from stature.identifiers.signature.population import Population

# How one person's signatures vary.
_WALK_WEIGHT = 3.0
"""A difference between walks does not average out as one between windows does."""
_BORROWED_REPEATS = 10
"""The population's walk-to-walk covariance counts as so many repeated walks."""
_SHRINKAGE = 0.003
_FINEST_METRES = 0.002
_SPREADS_SETTLE_SECONDS = 500
"""Spreads are distrusted until the gallery holds about this much walking."""

# How people differ. Variances are in units of one person's own variation.
_MOST_AXES = 160
_POPULATION_AS_PEOPLE = 3
_USEFUL_VARIANCE = 0.7
_LEVELLING = 0.3
_LEVELLING_WALKS = 50
_LIFT = 0.1

PERFECT_LIKENESS = 5.0
_CLOSEST = math.tanh(PERFECT_LIKENESS)


@dataclass(frozen=True, eq=False)
class Whitening:
    """Coordinates in which one person's signatures vary equally in every direction.

    Attributes:
        centre: Shape (features,).
        basis: Only the directions in which people differ, shape (features, axes).
        population: Rows whose scatter is the covariance of people in general, shape (rows, axes).
    """

    centre: Floats
    basis: Floats
    population: Floats

    @classmethod
    def fit(cls, enrolled: Enrolled, population: Population) -> Self:
        centre = enrolled.templates.mean(axis=0)
        size = np.linalg.norm(centre) / np.linalg.norm(population.mean)
        floor = size**2 * _variance_floor(len(centre), enrolled.seconds.sum())
        # Much of what the population shows is its sensor's noise, so it is scaled to this one's.
        ours, theirs = enrolled.within_walks.diagonal(), size**2 * population.window_variance
        noise = np.exp(np.log((ours + floor) / (theirs + floor)).mean())
        general = size * min(noise, 1) ** 0.25 * population.between_people

        own, borrowed = enrolled.walk_offsets, size * population.between_walks
        between_walks = (
            enrolled.repeats * (own.T @ own) + _BORROWED_REPEATS * noise * (borrowed.T @ borrowed)
        ) / (enrolled.repeats + _BORROWED_REPEATS)
        within = enrolled.within_walks + _WALK_WEIGHT * between_walks
        within += np.diag(_SHRINKAGE * within.diagonal() + floor)

        people = (enrolled.templates - centre) / np.sqrt(len(enrolled.templates))
        basis = _discriminants(np.vstack([general, people]), within)
        return cls(centre, basis, general @ basis)

    def __call__(self, signatures: Floats) -> Floats:
        return (signatures - self.centre) @ self.basis


@dataclass(frozen=True, eq=False)
class Space:
    """Maps signatures to unit vectors, whose angle says how alike two are.

    Attributes:
        centre: Shape (inputs,).
        projection: Shape (inputs, axes).
        lift: One more coordinate, the same for everyone. With few people the centre lies on or
            near one of them, where an angle would mean nothing; lifted, it becomes a distance.
    """

    centre: Floats
    projection: Floats
    lift: float

    @classmethod
    def fit(cls, templates: Floats, population: Floats, walks_each: Integers) -> Self:
        """Weigh each whitened direction by how well it separates people.

        Args:
            templates: Whitened, shape (people or fewer, axes).
            walks_each: Of the whole gallery, also when some of it is held out, shape (people,).
        """
        centre = templates.mean(axis=0)
        scatter = (templates - centre).T @ (templates - centre)
        general = population.T @ population
        variances, axes = np.linalg.eigh(
            general + scatter / (len(templates) + _POPULATION_AS_PEOPLE)
        )
        variances = np.maximum(variances, 0)
        # Size alone would drown the rest, so the more is known, the more large axes are levelled.
        levelling = _LEVELLING * walks_each.sum() / (walks_each.sum() + _LEVELLING_WALKS)
        weights = variances / (variances + _USEFUL_VARIANCE) / (1 + levelling * variances)
        projection = axes * np.sqrt(weights)

        pooled = (_POPULATION_AS_PEOPLE * general + scatter) / (
            _POPULATION_AS_PEOPLE + len(templates) - 1
        )
        squared_radius = (pooled @ projection * projection).sum()
        lift = math.sqrt((_LIFT + 1 / len(walks_each)) * squared_radius)
        return cls(centre.astype(np.float32), projection.astype(np.float32), lift)

    def after(self, whitening: Whitening) -> Self:
        """This space, fitted on all the templates, for signatures that are not yet whitened."""
        projection = whitening.basis @ self.projection
        return replace(
            self,
            centre=whitening.centre.astype(np.float32),
            projection=projection.astype(np.float32),
        )

    def __call__(self, signatures: Floats) -> Floats:
        """Along the last axis, from inputs to axes + 1."""
        flat = (signatures - self.centre).reshape(-1, len(self.centre))
        points = np.full((len(flat), self.projection.shape[1] + 1), self.lift, np.float32)
        points[:, :-1] = flat @ self.projection
        return _normalise(points).reshape(*signatures.shape[:-1], -1)


def pool(windows: Floats) -> Floats:
    """One unit vector from a walk's, along the last axis but one. No window outweighs another."""
    return _normalise(windows.sum(axis=-2))


def likeness(first: Floats, second: Floats) -> Floats:
    """Every row's cosine with every other's, on Fisher's scale, where chance is near normal."""
    return np.asarray(np.arctanh(np.clip(first @ second.T, -_CLOSEST, _CLOSEST)))


def _normalise(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt(np.einsum("...k,...k", vectors, vectors))[..., None])


def _variance_floor(features: int, seconds: float) -> Floats:
    doubt = [1, 1 + _SPREADS_SETTLE_SECONDS / seconds]
    return np.asarray(_FINEST_METRES**2 * np.repeat(doubt, features // 2))


def _discriminants(people: Floats, within: Floats) -> Floats:
    """The directions with the most scatter of `people` for unit `within`, one per column."""
    if len(people) > people.shape[1]:
        scatter = people.T @ people
        people = np.linalg.cholesky(scatter + 1e-9 * np.diag(within.diagonal())).T
    solved = np.linalg.solve(within, people.T)
    variances, mixtures = np.linalg.eigh(people @ solved)
    kept = np.flatnonzero(variances > 1e-9 * variances[-1])[-_MOST_AXES:]
    return np.asarray(solved @ (mixtures[:, kept] / np.sqrt(variances[kept])))
