"""How similar a stranger looks to each enrolled person by chance, learned without any stranger."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.identifiers.signature.comparison import Templates
from stature.identifiers.signature.enrolled import Enrolled, some_of
from stature.identifiers.signature.space import Axes, View, between_people

_FOLDS = 8
_MOST_WALKS = 400
_MOST_TEMPLATES = 500
_LEAST_LENGTH = 1e-3

_ASSUMED_PEOPLE = 1.5
"""What is assumed of impostors counts as much as so many held-out people."""
_NEIGHBOUR_MARGIN = 2.0
_MARGIN_PER_LOG_PERSON = 0.3
_MARGIN_PER_LOG_DISTANCE = -1.3
"""By how many deviations a neighbour may outscore other impostors before it matters. Anyone has a
try at every template, but a neighbour only at one; and an outlier is likelier from elsewhere."""


@dataclass(frozen=True, eq=False)
class Impostors:
    """The distribution of impostors' similarities, for z-norm.

    Attributes:
        means: Against each person, shape (people,).
    """

    means: Floats
    deviation: float

    @classmethod
    def estimate(
        cls, view: View, templates: Templates, population: Floats, enrolled: Enrolled
    ) -> Self:
        """Start from the space's geometry, and move toward what held-out people score.

        Args:
            population: Whitened rows whose scatter is the covariance of people in general.
        """
        axes, lengths, people = templates.space.axes, templates.lengths, len(templates.lengths)
        stranger = np.array((1 + 1 / people) * axes.radius)
        mean, deviation = axes.similarity(0 * stranger, stranger, lengths.mean()), view.deviation
        # One person held out of two leaves a gallery that is nothing like the real one.
        if (informative := people - 2) > 0:
            scores = _held_out(view, templates, population, enrolled)
            # Someone who is enrolled twice is no impostor.
            scores = np.minimum(scores, np.median(scores) + 4 * view.deviation)
            share = informative / (informative + _ASSUMED_PEOPLE)
            mean = mean + share * (scores.mean() - mean)
            deviation *= max(float(scores.std()) / deviation, 0.1) ** share

        # A neighbour was recorded where the person was, so they share whatever that room adds to
        # a signature. It matters for a template that lies far out, as one from another room does.
        usual = max(float(np.median(lengths)), _LEAST_LENGTH)
        difference = 2 * max(axes.radius, usual)
        neighbours = axes.similarity(lengths, lengths + difference, lengths)
        margin = (
            _NEIGHBOUR_MARGIN
            + _MARGIN_PER_LOG_PERSON * math.log(people)
            + _MARGIN_PER_LOG_DISTANCE * np.log(np.maximum(lengths, _LEAST_LENGTH) / usual)
        )
        return cls(np.maximum(mean, neighbours - margin * deviation), deviation)

    def standardise(self, similarities: Floats) -> Floats:
        """Along the last axis."""
        return (similarities - self.means) / self.deviation


def _held_out(view: View, templates: Templates, population: Floats, enrolled: Enrolled) -> Floats:
    """The similarities of enrolled walks to other people, on axes fitted without the walker."""
    space, people = templates.space, len(templates.lengths)
    # The axes of any part of the gallery lie among those of the whole.
    basis = space.axes.projection / np.linalg.norm(space.axes.projection, axis=0)
    chosen = some_of(len(enrolled.means), _MOST_WALKS)
    walks, population = space.whiten(enrolled.means[chosen]) @ basis, population @ basis
    everyone, folds = space.templates @ basis, np.arange(people) % _FOLDS
    fold_of_walk: Integers = folds[enrolled.classes[chosen]]

    scores = []
    for fold in np.unique(fold_of_walk):
        others = everyone[folds != fold]
        rows = between_people(others, population)
        variances, directions = np.linalg.eigh(rows.T @ rows)
        axes = Axes.fit(directions, np.maximum(variances, 0), view.lift + 1 / people)
        probes, targets = (
            (each - others.mean(axis=0)) @ axes.projection
            for each in (walks[fold_of_walk == fold], others[:: 1 + people // _MOST_TEMPLATES])
        )
        lengths = (probes**2).sum(axis=1, keepdims=True), (targets**2).sum(axis=1)
        scores.append(axes.similarity(probes @ targets.T, *lengths).ravel())
    return np.concatenate(scores)
