"""The impostor score distribution for z-norm, estimated from the enrolled people alone."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.identifiers.signature.comparison import Templates
from stature.identifiers.signature.enrolled import Enrolled, some_of
from stature.identifiers.signature.space import Axes, Hypothesis, between_people

_FOLDS = 8
_MOST_WALKS = 400
_MOST_TEMPLATES = 500
_TWIN_DEVIATIONS = 6
_LEAST_SQUARE = 1e-3

_ASSUMED_PEOPLE = 1.5
"""The weight of the assumed impostor distribution, in held-out people."""
_HEADROOM = 7.5
"""The deviation is widened until a usual genuine score is at most this many above the mean."""

# By how many deviations a neighbour may outscore other impostors before it matters.
_NEIGHBOUR_MARGIN = 2.3
_MARGIN_PER_LOG_PERSON = 0.5
"""An ordinary impostor may match any template, but a neighbour (see `_neighbours`) only one."""
_MARGIN_PER_LOG_ODDITY = -2.7
"""A template that no ordinary build explains is likelier to come from another room."""
_STEADINESS_POWER = 2.5
"""Where a person varies less than the gallery's others do, their neighbours differ less too."""


@dataclass(frozen=True, eq=False)
class Impostors:
    """The distribution of impostors' similarities, for z-norm.

    Attributes:
        mean: That of an ordinary impostor, against anyone.
        means: Against each person, allowing for their neighbours; shape (people,).
        measured_share: How far these rest on the gallery's own people, from 0 to 1.
        population, spreads: As `estimate` takes them.
    """

    mean: float
    means: Floats
    deviation: float
    measured_share: float
    population: Floats
    spreads: Floats

    @classmethod
    def estimate(
        cls,
        view: Hypothesis,
        templates: Templates,
        population: Floats,
        enrolled: Enrolled,
        spreads: Floats,
        own_fit: float,
    ) -> Self:
        """The scores of held-out impostors, shrunk toward what the space's geometry predicts.

        Args:
            population: Whitened rows whose scatter is the covariance of people in general.
            spreads: From `own_spreads`.
            own_fit: The usual similarity of a new walk to its own person; 0 if it is unknown.
        """
        axes, lengths, people = templates.space.axes, templates.lengths, len(templates.lengths)
        stranger = np.array((1 + 1 / people) * axes.radius)
        mean, deviation = axes.similarity(0 * stranger, stranger, lengths.mean()), view.deviation
        # One person held out of two leaves a gallery that is nothing like the real one.
        informative = max(people - 2, 0)
        share = informative / (informative + _ASSUMED_PEOPLE)
        if informative:
            scores = _held_out_scores(view, templates, population, enrolled)
            # Someone who is enrolled twice is no impostor.
            scores = scores[scores <= np.median(scores) + _TWIN_DEVIATIONS * view.deviation]
            mean = mean + share * (scores.mean() - mean)
            deviation *= max(float(scores.std()) / deviation, 0.1) ** share

        deviation = max(deviation, float(own_fit - mean) / _HEADROOM)
        common = cls(float(mean), np.empty(0), deviation, share, population, spreads)
        return common.against(templates, spreads)

    def against(self, templates: Templates, spreads: Floats) -> Self:
        """The same distribution, for these people's templates."""
        neighbours, margins = _neighbours(templates, self.population, spreads)
        means = np.maximum(self.mean, neighbours - margins * self.deviation)
        return replace(self, means=means, spreads=spreads)

    def standardise(self, similarities: Floats, people: Integers | slice = slice(None)) -> Floats:
        """Z-norm, with these people along the last axis."""
        return (similarities - self.means[people]) / self.deviation


def _neighbours(templates: Templates, population: Floats, spreads: Floats) -> tuple[Floats, Floats]:
    """What a neighbour would score against each person, and the margins; shapes (people,).

    A neighbour is a stranger who was recorded where the person was, and so shares whatever that
    room adds to a signature. Seen from the gallery's centre, the two can look like one.
    """
    space, lengths = templates.space, templates.lengths
    steadiness = np.minimum(spreads / np.median(spreads), 1) ** _STEADINESS_POWER
    difference = 2 * steadiness * max(space.axes.radius, float(np.median(lengths)))

    margins = np.full(
        len(lengths), _NEIGHBOUR_MARGIN + _MARGIN_PER_LOG_PERSON * math.log(len(lengths))
    )
    if len(lengths) > 2:
        oddities = _oddities(space.templates, population)
        credence = 1 - _ASSUMED_PEOPLE / len(lengths)  # among a few, anyone may seem odd
        margins += credence * _MARGIN_PER_LOG_ODDITY * np.log(oddities / np.median(oddities))
    return space.axes.similarity(lengths, lengths + difference, lengths), margins


def _oddities(templates: Floats, population: Floats) -> Floats:
    """Each template's squared Mahalanobis distance from the median one, among people in general."""
    offsets = templates - np.median(templates[:: 1 + len(templates) // _MOST_TEMPLATES], axis=0)
    # Rows along which the squares add up to the part that the population explains.
    factor = np.linalg.cholesky(population @ population.T + np.eye(len(population)))
    along = offsets @ np.linalg.solve(factor, population).T.astype(np.float32)
    return np.asarray(
        np.maximum(np.vecdot(offsets, offsets) - np.vecdot(along, along), _LEAST_SQUARE)
    )


def _held_out_scores(
    view: Hypothesis, templates: Templates, population: Floats, enrolled: Enrolled
) -> Floats:
    """Held-out impostor scores: walks against other people, on axes fitted without the walker."""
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
        axes = Axes.fit(directions, np.maximum(variances, 0), view, people)
        probes, targets = (
            (each - others.mean(axis=0)) @ axes.projection
            for each in (walks[fold_of_walk == fold], others[:: 1 + people // _MOST_TEMPLATES])
        )
        lengths = (probes**2).sum(axis=1, keepdims=True), (targets**2).sum(axis=1)
        scores.append(axes.similarity(probes @ targets.T, *lengths).ravel())
    return np.concatenate(scores)
