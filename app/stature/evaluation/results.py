"""What an evaluation found. Every figure follows from the trials."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.evaluation.dataset import Key, Walk
from stature.evaluation.error_curves import ErrorCurve
from stature.evaluation.intervals import rate_interval
from stature.identifiers import Identifier, Scores
from stature.identifiers.settings import Value, changed_settings, show_value
from stature.tags import Tags, value_of


@dataclass(frozen=True)
class Trial:
    """One tested walk.

    Attributes:
        candidate: The person ranked first; None if the walk was insufficient, which is a miss.
        rank: The true person's place, from 1; None if the walk was insufficient.
        score: The true person's score.
        scores: The method's own, for everyone who trained in this fold.
    """

    key: Key
    person: int
    fold: int
    candidate: int | None = None
    rank: int | None = None
    score: float = 0.0
    scores: Scores | None = field(default=None, compare=False, repr=False)
    tags: Tags = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, walk: Walk, fold: int, scores: Scores | None) -> Self:
        """The true person comes last among those with an equal score. A stranger has no rank."""
        if scores is None:
            return cls(walk.key, walk.person, fold, tags=walk.tags)
        # A copy, since a view would keep the scores of every window in memory too.
        values, true = scores.values.copy(), scores.people == walk.person
        score = float(values[true].sum())
        rank = int(np.count_nonzero(values >= score)) if true.any() else None
        rival = scores.people[np.where(true, -np.inf, values).argmax()]
        first = walk.person if rank == 1 else int(rival)
        kept = Scores(scores.people, values)
        return cls(walk.key, walk.person, fold, first, rank, score, kept, walk.tags)


@dataclass(frozen=True)
class _Outcome:
    identifier: Identifier

    @property
    def label(self) -> str:
        """The method with the settings that differ from its defaults: ``mlp width=10``."""
        changes = changed_settings(self.identifier).items()
        return " ".join([self.identifier.name, *(f"{k}={show_value(v)}" for k, v in changes)])


@dataclass(frozen=True)
class Failure(_Outcome):
    """A method that could not run on the data, and why."""

    reason: str


@dataclass(frozen=True)
class Result(_Outcome):
    """One method's trials over all folds. Rates run from 0 to 1, before any rejection.

    Attributes:
        people: The ids of everyone who trained, in the order of the confusion matrix.
        train_seconds: Mean time to fit one fold.
        score_seconds: Mean time to score one walk.
        strangers: The trials of people who did not train. They count only as impostors.
        chosen: The values that the method chose for its open settings, in each fold.
    """

    people: Sequence[int]
    trials: Sequence[Trial]
    train_seconds: float
    score_seconds: float
    strangers: Sequence[Trial] = ()
    chosen: Sequence[Mapping[str, Value]] = ()

    def only(self, key: str, value: str) -> Self:
        """The same for the tested walks with one value of a tag."""
        trials, strangers = (
            [each for each in side if value_of(each.tags, key) == value]
            for side in (self.trials, self.strangers)
        )
        return replace(self, trials=trials, strangers=strangers)

    @cached_property
    def errors(self) -> ErrorCurve:
        """Of verifying each walk against each enrolled person by the method's own score."""
        genuine, impostor = [np.empty(0)], [np.empty(0)]
        for trial in (*self.trials, *self.strangers):
            if trial.scores is not None:
                is_true = trial.scores.people == trial.person
                genuine.append(trial.scores.values[is_true])
                impostor.append(trial.scores.values[~is_true])
        return ErrorCurve.of(np.concatenate(genuine), np.concatenate(impostor))

    @property
    def score_matrix(self) -> Floats:
        """Each true person's mean score for each enrolled one, shape (people, people); or NaN."""
        sums, counts = np.zeros((2, len(self.people), len(self.people)))
        for trial in self.trials:
            if trial.scores is not None:
                cells = (
                    np.searchsorted(self.people, trial.person),
                    np.searchsorted(self.people, trial.scores.people),
                )
                sums[cells] += trial.scores.values
                counts[cells] += 1
        return np.asarray(np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0))

    @property
    def tested(self) -> int:
        return len(self.trials)

    @property
    def insufficient(self) -> int:
        return sum(trial.rank is None for trial in self.trials)

    @property
    def folds(self) -> int:
        return len({trial.fold for trial in self.trials})

    @cached_property
    def cmc(self) -> Floats:
        """The share of trials with the true person within rank 1, 2 and so on, shape (people,)."""
        ranks = [trial.rank or 0 for trial in self.trials]
        at_rank = np.bincount(ranks, minlength=len(self.people) + 1)[1:]
        return np.asarray(at_rank.cumsum() / self.tested)

    @property
    def rank1(self) -> float:
        return float(self.cmc[0])

    @property
    def rank5(self) -> float:
        return float(self.cmc[:5][-1])

    @cached_property
    def rank1_interval(self) -> tuple[float, float]:
        """A 95% interval for other people like these."""
        hits = np.array([trial.rank == 1 for trial in self.trials])
        return rate_interval(hits, np.array([trial.person for trial in self.trials]))

    @property
    def rank1_by_fold(self) -> list[float]:
        _, folds = np.unique([trial.fold for trial in self.trials], return_inverse=True)
        hits = np.bincount(folds, [trial.rank == 1 for trial in self.trials])
        return [float(rate) for rate in hits / np.bincount(folds)]

    @property
    def true_score(self) -> float:
        """The mean score of the true person, which Sinha et al. (2014) call the F-score."""
        return float(np.mean([trial.score for trial in self.trials]))

    @cached_property
    def cells(self) -> dict[tuple[int, int | None], list[Trial]]:
        """The trials behind each cell of the confusion matrix, by person and top candidate."""
        cells: dict[tuple[int, int | None], list[Trial]] = {}
        for trial in self.trials:
            cells.setdefault((trial.person, trial.candidate), []).append(trial)
        return cells

    @property
    def confusion(self) -> Integers:
        """Trials by true person and top candidate, shape (people, people + 1).

        The last column counts the insufficient ones.
        """
        place = {person: index for index, person in enumerate([*self.people, None])}
        counts = np.zeros((len(self.people), len(place)), np.int32)
        for (person, candidate), trials in self.cells.items():
            counts[place[person], place[candidate]] = len(trials)
        return counts

    @cached_property
    def f1(self) -> float:
        """The mean F1 of the people who were tested."""
        confusion = self.confusion
        walks, named = confusion.sum(axis=1), confusion.sum(axis=0)[:-1]
        tested = walks > 0
        return float(np.mean(2 * confusion.diagonal()[tested] / (walks + named)[tested]))
