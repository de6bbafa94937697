"""What is concluded about a candidate, and how much evidence a name takes."""

import math
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from stature.arrays import Floats
from stature.identifiers.softmax import softmax

RIVAL = "another enrolled person"
"""Stands in a reason for the rival's name, because results outlive names."""

_ODDS_ALONE = {"lenient": 5.0, "standard": 18.0, "strict": 100.0}
"""What a name takes with one person enrolled, for about the share of strangers that is promised."""
_EASING = 0.48
_LARGE_GALLERY = 40


class Decision(StrEnum):
    MATCH = auto()
    UNKNOWN = auto()
    INSUFFICIENT = auto()


class Strictness(StrEnum):
    LENIENT = auto()
    STANDARD = auto()
    STRICT = auto()

    @property
    def one_in(self) -> int:
        """About one stranger in this many is given somebody's name."""
        return {"lenient": 20, "standard": 100, "strict": 1000}[self]

    def threshold(self, people: int, walks_each: float = 1.0) -> float:
        """The log odds from which one of so many people is named; never below even.

        Strangers reach given odds less often in a larger gallery, whose people each start lower.
        That holds for longer where each of them has several walks.
        """
        odds = _ODDS_ALONE[self] / min(people, _LARGE_GALLERY * walks_each) ** _EASING
        return math.log(max(odds, 1))

    def least_log_ratio(self, people: int) -> float:
        """The log-likelihood ratio that earns a name when nobody else fits."""
        return self.threshold(people) + math.log(people)


@dataclass(frozen=True)
class Verdict:
    """The answer to "is this that person?".

    Attributes:
        reason: Why, in words for the user. It names nobody.
        score: The log odds that it is the person. They must reach `threshold`.
        rival: Who `RIVAL` stands for in the reason, if it occurs there.
    """

    decision: Decision
    reason: str
    score: float | None = None
    threshold: float | None = None
    rival: int | None = None

    @property
    def margin(self) -> float | None:
        """By how much the score clears the threshold; below zero, by how much it falls short."""
        return None if self.score is None or self.threshold is None else self.score - self.threshold


def odds_against_stranger(log_ratios: Floats, budget: float = 1.0) -> Floats:
    """Each person's log odds against a stranger's, along the last axis.

    Beforehand a stranger is as likely as everyone enrolled together, so a larger gallery needs more
    evidence. A decision with only a share of the false-accept budget expects strangers more.
    """
    return log_ratios + math.log(budget / log_ratios.shape[-1])


def chances_from(log_odds: Floats) -> Floats:
    """Bayes' rule along the last axis. What the chances leave of 1 is a stranger's."""
    stranger = np.zeros((*log_odds.shape[:-1], 1))
    return softmax(np.concatenate([log_odds, stranger], axis=-1))[..., :-1]
