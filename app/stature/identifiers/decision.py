"""Open-set decisions, and the thresholds for giving a name."""

import math
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from stature.arrays import Floats
from stature.identifiers.softmax import softmax

RIVAL = "another enrolled person"
"""The placeholder for a rival's name in a reason, because results are kept longer than names."""

_ODDS_ALONE = {"lenient": 5.0, "standard": 18.0, "strict": 100.0}
"""The odds needed for a name with one person enrolled, for an FPIR of about 1 in `one_in`."""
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
        """The target FPIR: about one stranger in this many is given somebody's name."""
        return {"lenient": 20, "standard": 100, "strict": 1000}[self]

    def threshold(self, people: int, walks_each: float = 1.0) -> float:
        """The log odds needed for a name in a gallery of this size; never below 0.

        In a larger gallery each person's prior is lower, so impostors reach given odds less often.
        That holds up to a larger size where each person has several walks.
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

    A priori a stranger is as likely as everyone enrolled together, so a larger gallery needs more
    evidence. `budget` is this decision's share of the false-accept budget, and scales the odds.
    """
    return log_ratios + math.log(budget / log_ratios.shape[-1])


def chances_from(log_odds: Floats) -> Floats:
    """Posterior probabilities along the last axis. The remainder to 1 is that of a stranger."""
    stranger = np.zeros((*log_odds.shape[:-1], 1))
    return softmax(np.concatenate([log_odds, stranger], axis=-1))[..., :-1]
