"""What a test with strangers found. Every figure follows from the attempts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from stature.arrays import Floats
from stature.evaluation.dataset import Walk
from stature.evaluation.intervals import rate_interval
from stature.evaluation.metrics import Metric
from stature.identifiers import Decision, Strictness, Verdict
from stature.tags import value_of


@dataclass(frozen=True)
class Attempt:
    """One walk against one gallery. A walk that the method could not rank has no candidate."""

    person: int
    enrolled: bool
    candidate: int | None = None
    verdict: Verdict | None = None
    walk: Walk | None = None

    @property
    def named(self) -> bool:
        return self.verdict is not None and self.verdict.decision is Decision.MATCH

    @property
    def ranked_first(self) -> bool:
        return self.candidate == self.person

    @property
    def score(self) -> float | None:
        """The log odds that it is the candidate."""
        return self.verdict.score if self.verdict else None


@dataclass(frozen=True)
class OpenSetRates:
    """The rates of some attempts, from 0 to 1."""

    attempts: Sequence[Attempt]

    @cached_property
    def members(self) -> list[Attempt]:
        return [each for each in self.attempts if each.enrolled]

    @cached_property
    def strangers(self) -> list[Attempt]:
        return [each for each in self.attempts if not each.enrolled]

    @property
    def rank1(self) -> float:
        return _share([each.ranked_first for each in self.members])

    @property
    def right_names(self) -> float:
        return _share([each.named and each.ranked_first for each in self.members])

    @property
    def wrong_names(self) -> float:
        """Of enrolled people's walks, those given another enrolled person's name."""
        return _share([each.named and not each.ranked_first for each in self.members])

    @property
    def strangers_accepted(self) -> float:
        return _share([each.named for each in self.strangers])

    @property
    def strangers_interval(self) -> tuple[float, float]:
        """A 95% interval for other strangers like these."""
        if not self.strangers:
            return 0.0, 1.0
        named, people = np.transpose([(each.named, each.person) for each in self.strangers])
        return rate_interval(named.astype(bool), people)


@dataclass(frozen=True)
class OpenSetResult(OpenSetRates):
    """One method under the stranger check.

    Attributes:
        gallery_size: How many people were enrolled at a time.
        by_seconds: Enrolled people's attempts with only the start of each walk, shortest first.
    """

    strictness: Strictness
    gallery_size: int
    by_seconds: Mapping[float, OpenSetRates]

    def only(self, key: str, value: str) -> Self:
        """The same for the tested walks with one value of a tag."""
        own = [
            each for each in self.attempts if each.walk and value_of(each.walk.tags, key) == value
        ]
        return replace(self, attempts=own, by_seconds={})

    @property
    def threshold(self) -> float:
        return self.strictness.threshold(self.gallery_size)

    @cached_property
    def genuine_scores(self) -> Floats:
        """Of the enrolled people's walks that were ranked right, in rising order."""
        return _scores([each for each in self.members if each.ranked_first])

    @cached_property
    def stranger_scores(self) -> Floats:
        """Of each stranger's walk against its top candidate, in rising order."""
        return _scores(self.strangers)

    @cached_property
    def curve(self) -> tuple[Floats, Floats]:
        """Strangers accepted and right names, both rising, as the threshold falls past a score."""
        scores = np.concatenate([self.genuine_scores, self.stranger_scores, [np.inf]])
        thresholds = np.unique(scores)[::-1]

        def passing(scores: Floats, attempts: Sequence[Attempt]) -> Floats:
            return (len(scores) - np.searchsorted(scores, thresholds)) / max(len(attempts), 1)

        return (
            passing(self.stranger_scores, self.strangers),
            passing(self.genuine_scores, self.members),
        )

    @property
    def equal_error_rate(self) -> float:
        """The least that a threshold can make the larger of strangers accepted and names missed."""
        accepted, right = self.curve
        return float(np.maximum(accepted, 1 - right).min())


OPEN_SET_METRICS: tuple[Metric[OpenSetResult], ...] = (
    Metric(
        "Right name (DIR)",
        lambda result: f"{result.right_names:.1%}",
        "The detection and identification rate: the share of enrolled people's held-out walks "
        "that were given the right name.",
    ),
    Metric(
        "Wrong name",
        lambda result: f"{result.wrong_names:.1%}",
        "The share of enrolled people's walks that were given another person's name.",
    ),
    Metric(
        "Strangers accepted (FPIR)",
        lambda result: f"{result.strangers_accepted:.1%}",
        "The false positive identification rate: the share of walks by people who were not "
        "enrolled that were given any name.",
    ),
    Metric(
        "95% interval",
        lambda result: "{:.1f}-{:.1f}%".format(*(100 * end for end in result.strangers_interval)),
        "Where the share of strangers accepted would likely fall for other people like these.",
    ),
    Metric(
        "Verifier's EER",
        lambda result: f"{result.equal_error_rate:.1%}",
        "The shared stranger check's error at the threshold that misses as many right names as it "
        "accepts strangers.",
    ),
    Metric(
        "Enrolled",
        lambda result: f"{result.gallery_size:,}",
        "How many people were enrolled at a time. The others were the strangers.",
    ),
)


def _share(hits: Sequence[bool]) -> float:
    return sum(hits) / max(len(hits), 1)


def _scores(attempts: Sequence[Attempt]) -> Floats:
    return np.sort([each.score for each in attempts if each.score is not None])
