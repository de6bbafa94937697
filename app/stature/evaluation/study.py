"""A whole evaluation, as the command line, the window and reports present it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from stature.evaluation.comparison import compare
from stature.evaluation.folds import Split
from stature.evaluation.results import Failure, Result
from stature.identifiers import Identifier
from stature.progress import Progress, silent


@dataclass(frozen=True)
class Study:
    """Several methods on one split.

    Attributes:
        subject: What was evaluated, such as a folder's name.
        notes: What the reader should know about the data and the split.
    """

    subject: str
    labels: Mapping[int, str]
    notes: Sequence[str]
    seconds: float | None
    seed: int
    outcomes: Sequence[Result | Failure]

    @property
    def results(self) -> list[Result]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Result)]


def run_study(
    subject: str,
    split: Split,
    identifiers: Sequence[Identifier],
    *,
    seconds: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Study:
    outcomes = compare(split, identifiers, seconds=seconds, seed=seed, progress=progress)
    return Study(
        subject, split.dataset.labels, [split.summary, *split.notes], seconds, seed, outcomes
    )
