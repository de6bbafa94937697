"""A whole evaluation, as the command line, the window and reports present it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from stature.errors import StatureError
from stature.evaluation.comparison import compare
from stature.evaluation.folder import Folder
from stature.evaluation.folds import Split
from stature.evaluation.open_set import evaluate_open_set
from stature.evaluation.open_set_results import OpenSetResult
from stature.evaluation.protocols import find_protocol
from stature.evaluation.results import Failure, Result
from stature.identifiers import VERIFIER, Identifier, Strictness, Verifier
from stature.progress import Progress, silent


@dataclass(frozen=True)
class Study:
    """Several methods on one split.

    Attributes:
        subject: What was evaluated, such as a folder's name.
        notes: What the reader should know about the data and the split.
        open_sets: The tests with strangers, by each result's label.
        untested: For the other results, why there is no such test.
    """

    subject: str
    labels: Mapping[int, str]
    notes: Sequence[str]
    seconds: float | None
    seed: int
    outcomes: Sequence[Result | Failure]
    open_sets: Mapping[str, OpenSetResult]
    untested: Mapping[str, str]

    @property
    def results(self) -> list[Result]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Result)]


def run_study(
    subject: str,
    split: Split,
    identifiers: Sequence[Identifier],
    strictness: Strictness | None,
    *,
    verifier: Verifier = VERIFIER,
    seconds: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Study:
    """Rank with each method, and then, unless `strictness` is None, test it with strangers."""
    outcomes = compare(split, identifiers, seconds=seconds, seed=seed, progress=progress)
    open_sets, untested = {}, {}
    for identifier, outcome in zip(identifiers, outcomes, strict=True):
        if strictness and isinstance(outcome, Result):
            try:
                open_sets[outcome.label] = evaluate_open_set(
                    split,
                    identifier,
                    strictness,
                    verifier=verifier,
                    seconds=seconds,
                    seed=seed,
                    progress=progress,
                )
            except StatureError as error:
                untested[outcome.label] = str(error)
    fitted = [*identifiers, verifier] if strictness else identifiers
    withheld = dict.fromkeys(each.withheld(split.dataset.hashes) for each in fitted)
    adaptations = dict.fromkeys(each.adaptation(split.dataset.skeleton) for each in identifiers)
    notes = [split.summary, *split.notes, *filter(None, [*withheld, *adaptations])]
    return Study(subject, split.dataset.labels, notes, seconds, seed, outcomes, open_sets, untested)


def study_folder(
    folder: Folder,
    protocol: str,
    identifiers: Sequence[Identifier],
    strictness: Strictness | None,
    **options: Any,
) -> Study:
    """`run_study`, with its `options`, on a folder that the named protocol splits."""
    split = find_protocol(protocol)(folder.dataset)
    subject = f"{folder.path.resolve().name} ({protocol.lower()})"
    study = run_study(subject, split, identifiers, strictness, **options)
    return replace(study, notes=[*study.notes, *folder.notes])
