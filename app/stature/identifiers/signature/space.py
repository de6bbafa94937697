"""Regularised LDA: a space in which one person's signatures lie close and people lie apart."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stature.arrays import Floats
from stature.identifiers.signature.enrolled import Enrolled, principal_rows
from stature.identifiers.signature.prior import Expectation

# How one person's signatures vary.
_BORROWED_REPEATS = 7
"""The population's walk-to-walk covariance counts as so many repeated walks."""
_BORROWED_CHANGE = 0.7
"""The weight of the prior's change covariance, relative to the gallery's own pose covariance."""
_SHRINKAGE = 0.01
_FINEST_METRES = 0.003
_SETTLING_SECONDS, _SPREADS_SETTLING_SECONDS = 25, 400
"""Fine differences are distrusted until the gallery holds about this much walking."""

# How people differ. Variances are in units of one person's own variation.
_MOST_AXES = 160
_BORROWED_PEOPLE = 4

_SMALL_MATRIX = 64


@dataclass(frozen=True)
class Hypothesis:
    """One hypothesis about a probe, and the features that it looks at.

    Attributes:
        parts: The first and the last of levels (0), spreads (1) and the embedding (2).
        tolerance: How far the person may have strayed from the poses in which they enrolled.
        lift: See `Axes.lift`; as a share of the variance between people.
        deviation: The assumed standard deviation of impostor similarities.
        walk_weight: The weight of the covariance between walks, which does not average out as
            that between windows does.
        levelling: How much the widest axes are compressed, so that size does not dominate.
        handicap: The share of a person's window similarity that is taken off their ranking score.
            A middling score says less for someone whose own windows match them closely.
    """

    parts: tuple[int, int]
    tolerance: float
    lift: float
    deviation: float
    walk_weight: float = 2.0
    levelling: float = 0.25
    handicap: float = 0.3

    def columns(self, enrolled: Enrolled) -> slice:
        edges = [0, enrolled.measures, 2 * enrolled.measures, enrolled.means.shape[1]]
        return slice(edges[self.parts[0]], edges[self.parts[1] + 1])


AS_ENROLLED = Hypothesis((0, 1), tolerance=0.06, lift=0.1, deviation=0.2)
CHANGED = Hypothesis((0, 0), tolerance=0.4, lift=2.0, deviation=0.28, handicap=0.0)
EMBEDDED = Hypothesis(
    (2, 2), tolerance=0.3, lift=0.1, deviation=0.2, walk_weight=3.5, levelling=0.1
)
HYPOTHESES = (AS_ENROLLED, CHANGED, EMBEDDED)


@dataclass(frozen=True, eq=False)
class Axes:
    """The discriminant axes, each weighted by how well it separates people.

    Attributes:
        projection: Shape (inputs, axes).
        radius: The mean squared distance of people from the centre, once projected.
        lift: The square of one more coordinate, the same for everyone. With few people the centre
            lies on or near one of them, where an angle would mean nothing; lifted, it becomes a
            distance.
    """

    projection: Floats
    radius: float
    lift: float

    @classmethod
    def fit(cls, directions: Floats, variances: Floats, view: Hypothesis, people: int) -> Self:
        """From unit directions, one per column, and the variance between people along each."""
        weights = variances / (variances + 1) / (1 + view.levelling * variances)
        radius = float(variances @ weights)
        lift = (view.lift + 1 / people) * radius
        return cls((directions * np.sqrt(weights)).astype(np.float32), radius, lift)

    def directions(self, projected: Floats) -> Floats:
        """Unit vectors whose dot products are lifted cosines, shape (vectors, axes + 1)."""
        lifted = np.pad(projected, [(0, 0), (0, 1)], constant_values=self.lift**0.5)
        return np.asarray(lifted / np.sqrt(np.vecdot(lifted, lifted))[:, None])

    def similarity(self, products: Floats, first: Floats, second: Floats) -> Floats:
        """`fisher` of two vectors' lifted cosine, from their dot product and squared lengths."""
        return fisher((products + self.lift) / np.sqrt((first + self.lift) * (second + self.lift)))


def fisher(cosines: Floats) -> Floats:
    """The Fisher transformation, which makes impostor scores near normal."""
    return np.asarray(np.arctanh(np.clip(cosines, -0.9999, 0.9999)))


@dataclass(frozen=True, eq=False)
class Space:
    """A gallery's LDA space under one hypothesis.

    Attributes:
        first_column: Where the view's features start in a signature.
        centre: The mean of the templates, shape (features,).
        whitening: Whitens the within-person covariance; shape (features, features).
        templates: Whitened, shape (people, features).
        usual_distance: The mean squared difference between people, whitened.
        noise: How much the gallery's windows vary, as a multiple of the population's.
    """

    first_column: int
    centre: Floats
    whitening: Floats
    axes: Axes
    templates: Floats
    usual_distance: float
    noise: float

    @cached_property
    def projected(self) -> Floats:
        """The templates along the axes, shape (people, axes)."""
        return np.asarray(self.templates @ self.axes.projection)

    def whiten(self, signatures: Floats) -> Floats:
        """This space's features of the signatures, centred and whitened along the last axis."""
        own = signatures[..., self.first_column : self.first_column + len(self.centre)]
        return times(own - self.centre, self.whitening)

    def project(self, signatures: Floats) -> Floats:
        """The same along the axes, from shape (signatures, features)."""
        own = signatures[:, self.first_column : self.first_column + len(self.centre)]
        return np.asarray((own - self.centre) @ (self.whitening @ self.axes.projection))


def times(vectors: Floats, matrix: Floats) -> Floats:
    """`vectors @ matrix` as one product, where NumPy would make one for each leading index."""
    flat = vectors.reshape(-1, vectors.shape[-1]) @ matrix
    return np.asarray(flat.reshape(*vectors.shape[:-1], -1))


def fit_space(view: Hypothesis, enrolled: Enrolled, expected: Expectation) -> tuple[Space, Floats]:
    """The space, and whitened rows whose scatter is the covariance of people in general."""
    columns = view.columns(enrolled)
    within, noise = _within_person(view, enrolled, expected)
    whitening = _triangular_inverse(np.linalg.cholesky(within)).T.astype(np.float32)
    centre = enrolled.templates[:, columns].mean(axis=0).astype(np.float32)
    templates = (enrolled.templates[:, columns] - centre).astype(np.float32) @ whitening
    # Some of what the population shows is its sensor's noise, which a better sensor lacks.
    population = min(noise, 1) ** 0.5 * expected.between_people[:, columns] @ whitening

    axes = fit_axes(view, templates, population)
    usual_distance = 2 * float((population**2).sum())
    space = Space(columns.start, centre, whitening, axes, templates, usual_distance, noise)
    return space, population


def fit_axes(view: Hypothesis, templates: Floats, population: Floats) -> Axes:
    """From whitened templates, and rows whose scatter is the covariance of people in general."""
    rows = principal_rows(between_people(templates, population), _MOST_AXES)
    variances = (rows**2).sum(axis=1)
    return Axes.fit(rows.T / np.sqrt(variances), variances, view, len(templates))


def own_spreads(view: Hypothesis, space: Space, enrolled: Enrolled) -> Floats:
    """Each person's usual squared distance from a window to its walk's mean, once projected."""
    windows = enrolled.windows[:, view.columns(enrolled)] @ (
        space.whitening @ space.axes.projection
    )
    walks = len(enrolled.studied)
    by_walk = windows.reshape(walks, -1)
    logs = np.log(walks * np.vecdot(by_walk, by_walk) + 1e-9)
    classes = enrolled.classes[enrolled.studied]
    return np.asarray(np.exp(np.bincount(classes, logs) / np.bincount(classes)))


def between_people(templates: Floats, population: Floats) -> Floats:
    """Rows whose scatter is the covariance of people: the gallery's, drawn toward the prior's."""
    rows = np.vstack([_BORROWED_PEOPLE**0.5 * population, templates - templates.mean(axis=0)])
    return np.asarray(rows / (_BORROWED_PEOPLE + len(templates) - 1) ** 0.5)


def _triangular_inverse(lower: Floats) -> Floats:
    """By halves, as NumPy's inverse makes no use of the zeros and SciPy's is slow to import."""
    if len(lower) <= _SMALL_MATRIX:
        return np.linalg.inv(lower)
    half, inverse = len(lower) // 2, np.zeros_like(lower)
    top = inverse[:half, :half] = _triangular_inverse(lower[:half, :half])
    bottom = inverse[half:, half:] = _triangular_inverse(lower[half:, half:])
    inverse[half:, :half] = -bottom @ (lower[half:, :half] @ top)
    return inverse


def _within_person(
    view: Hypothesis, enrolled: Enrolled, expected: Expectation
) -> tuple[Floats, float]:
    """The within-person covariance, and the gallery's noise relative to the prior's."""
    columns = view.columns(enrolled)
    seconds = enrolled.seconds.sum()
    floor = np.full(enrolled.means.shape[1], _FINEST_METRES**2 * (1 + _SETTLING_SECONDS / seconds))
    floor[enrolled.measures : 2 * enrolled.measures] *= 1 + _SPREADS_SETTLING_SECONDS / seconds

    def scatter(rows: Floats) -> Floats:
        own = np.asarray(rows[:, columns], np.float32)
        return np.asarray(own.T @ own, np.float64)

    windows = scatter(enrolled.windows)
    ratios = (windows.diagonal() + floor[columns]) / (expected.window_variance + floor)[columns]
    noise = float(np.exp(np.log(ratios).mean() / 2))
    walks = (
        enrolled.repeats * scatter(enrolled.walk_offsets)
        + _BORROWED_REPEATS * noise * scatter(expected.between_walks)
    ) / (enrolled.repeats + _BORROWED_REPEATS)
    poses = scatter(enrolled.frames) + _BORROWED_CHANGE * noise * scatter(expected.change)
    within = windows + view.walk_weight * walks + view.tolerance * poses
    return within + np.diag(_SHRINKAGE * within.diagonal() + floor[columns]), noise
