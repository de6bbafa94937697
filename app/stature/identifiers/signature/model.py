"""Ranking people by their signatures, and deciding whether to name one."""

from dataclasses import dataclass

import numpy as np

from stature.arrays import Floats, Integers
from stature.errors import InsufficientDataError
from stature.features import Sample
from stature.features.signature import SIGNATURE, WINDOW_SECONDS, body_size, signature_windows
from stature.identifiers.decision import Decision, Strictness, Verdict
from stature.identifiers.protocol import Model, Scores
from stature.identifiers.signature.space import Space, likeness, pool
from stature.identifiers.signature.strangers import Strangers, reached_by

SHORTEST_SECONDS = 0.5
"""Less than one step is ranked, but never named."""

_CLEAR_LEAD = 0.5
"""The lead in likeness that settles it when two people both pass the check."""
_DEAD_HEAT = 0.05
"""A lead this small settles nothing, even over someone who just fails the check."""
_SIZE_TOLERANCE = 0.03
_SIZE_NOISE_IN_A_SECOND = 0.04
_SIZE_PENALTY = 7.0
"""Angles barely notice size, so likeness falls by this much per unit of excess log ratio."""
_DISAGREEING_SHARE = 0.15
"""A walk disagrees with a person's others when this share of strangers would fit them better."""


@dataclass(frozen=True)
class Doubt:
    """Why a walk may not be of the person whom it is filed under.

    Attributes:
        reason: In words for the user. It names nobody.
        other: Who it fits instead; None if it only disagrees with the person's other walks.
    """

    reason: str
    other: int | None = None


@dataclass(frozen=True, eq=False)
class SignatureModel(Model):
    """One template per person, and what strangers would score against them.

    A check score counts standard deviations above a typical stranger's likeness to a person.

    Attributes:
        templates: Unit vectors in `space`, shape (people, axes + 1).
        sizes: Each one's `body_size`, shape (people,).
        walks: How many each person enrolled, shape (people,).
        seconds: For how long each was seen in all, shape (people,).
    """

    space: Space
    templates: Floats
    sizes: Floats
    strangers: Strangers
    walks: Integers
    seconds: Floats

    def score(self, sample: Sample) -> Scores:
        """Each person's score is 0.5 where the stranger check's standard threshold lies."""
        windows, whole = self._likenesses(sample)
        checks = self.strangers.standardise(whole, _seconds(sample))
        return Scores(
            self.people,
            self._squash(checks),
            self._squash(self.strangers.standardise(windows, WINDOW_SECONDS)),
            {"check_score": checks, "seconds_seen": _seconds(sample)},
        )

    def check_scores(self, sample: Sample) -> Floats:
        """Shape (people,)."""
        return self.strangers.standardise(self._likenesses(sample)[1], _seconds(sample))

    def threshold(self, strictness: Strictness, allowance: float = 1.0) -> float:
        """The check score that names a person. A stranger has one try at each of them."""
        return reached_by(allowance / strictness.one_in / len(self.people))

    def verify(
        self, sample: Sample, person: int, strictness: Strictness, allowance: float = 1.0
    ) -> Verdict:
        """Whether the sample is of `person`: any method's top candidate, or someone claimed.

        Args:
            allowance: The share of the allowance for strangers that this decision may spend.
        """
        seconds = _seconds(sample)
        if round(seconds, 2) < SHORTEST_SECONDS:
            reason = f"the body was seen for {seconds:.2f} s; naming needs {SHORTEST_SECONDS:g} s"
            return Verdict(Decision.INSUFFICIENT, reason)
        index = self.index_of(person)
        _, likenesses = self._likenesses(sample)
        scores = self.strangers.standardise(likenesses, seconds)
        score, threshold = float(scores[index]), self.threshold(strictness, allowance)

        def unknown(reason: str, rival: int | None = None) -> Verdict:
            return Verdict(Decision.UNKNOWN, reason, score, threshold, rival)

        others = np.where(self.people == person, -np.inf, likenesses)
        rival = int(others.argmax())
        lead = likenesses[index] - others[rival]
        rival_passes = rival != index and scores[rival] >= threshold
        if rival_passes and lead <= -_CLEAR_LEAD:
            return unknown("another enrolled person fits clearly better")
        if score < threshold:
            return unknown("a stranger could fit this person as well")
        if lead < (_CLEAR_LEAD if rival_passes else _DEAD_HEAT):
            return unknown("two people fit too nearly alike to tell apart", int(self.people[rival]))
        reason = "the body and its movement fit this person better than a stranger's would"
        return Verdict(Decision.MATCH, reason, score, threshold)

    def doubt(self, sample: Sample, person: int) -> Doubt | None:
        """What speaks against enrolling a walk under `person`, who may be new to the model."""
        scores = self.check_scores(sample)
        best = int(self.people[scores.argmax()])
        if best != person and scores.max() >= self.threshold(Strictness.STANDARD):
            return Doubt("it fits another enrolled person better", best)
        if person in self.people and scores[self.index_of(person)] < reached_by(_DISAGREEING_SHARE):
            return Doubt("it disagrees with this person's other walks")
        return None

    def index_of(self, person: int) -> int:
        """Raises `InsufficientDataError` for someone whom the model has not seen."""
        if person not in self.people:
            raise InsufficientDataError("that person has no recordings from this sensor")
        return int(np.searchsorted(self.people, person))

    def size_penalty(self, sizes: Floats, seconds: float) -> Floats:
        """What bodies of these sizes lose in likeness to each person, shape (..., people)."""
        tolerance = _SIZE_TOLERANCE + _SIZE_NOISE_IN_A_SECOND / seconds
        excess = np.abs(np.log(sizes[..., None] / self.sizes)) - tolerance
        return np.asarray(_SIZE_PENALTY * np.maximum(excess, 0))

    def _likenesses(self, sample: Sample) -> tuple[Floats, Floats]:
        """Of each window, shape (windows, people), and of the whole sample, shape (people,)."""
        points = self.space(signature_windows(sample))
        size = body_size(sample[SIGNATURE]["mean"], sample.skeleton)
        each = likeness(np.vstack([points, pool(points)]), self.templates)
        each -= self.size_penalty(size, _seconds(sample))
        return each[:-1], each[-1]

    def _squash(self, scores: Floats) -> Floats:
        """Check scores on the scale from 0 to 1 that all methods share."""
        return np.asarray(0.5 + 0.5 * np.tanh((scores - self.threshold(Strictness.STANDARD)) / 2))


def _seconds(sample: Sample) -> float:
    return float(sample[SIGNATURE]["seconds"])
