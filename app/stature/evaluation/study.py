"""A whole evaluation, as the command line, the window and reports present it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import PurePath
from typing import Any

from stature.errors import StatureError
from stature.evaluation.comparison import compare
from stature.evaluation.design import Design
from stature.evaluation.folder import UNTAGGED_NOTE, Folder
from stature.evaluation.folds import Split
from stature.evaluation.open_set import ENOUGH_ATTEMPTS, evaluate_open_set
from stature.evaluation.open_set_results import OpenSetResult
from stature.evaluation.paired import PairedTest
from stature.evaluation.results import Failure, Result
from stature.formats.files import natural_order
from stature.identifiers import METHODS, VERIFIER, Identifier, Strictness, Verifier, VerifierModel
from stature.progress import Progress, silent
from stature.tags import value_of

_MOST_METHODS_PAIRED = 5


@dataclass(frozen=True)
class Study:
    """Several methods on one split.

    Attributes:
        subject: What was evaluated, such as a folder's name.
        notes: What the reader should know about the data and the split.
        open_sets: The tests with strangers, by each result's label.
        untested: For the other results, why there is no such test.
        by: The tag for whose values `conditions` gives the figures.
    """

    subject: str
    labels: Mapping[int, str]
    notes: Sequence[str]
    seconds: float | None
    seed: int
    outcomes: Sequence[Result | Failure]
    open_sets: Mapping[str, OpenSetResult]
    untested: Mapping[str, str]
    by: str | None = None

    @property
    def results(self) -> list[Result]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Result)]

    @cached_property
    def conditions(self) -> dict[str, "Study"]:
        """The same study on the tested walks of each value; "" stands for those without the tag."""
        if not (self.by and self.results):
            return {}
        by, first = self.by, self.results[0]
        values = {value_of(trial.tags, by) for trial in (*first.trials, *first.strangers)}
        return {
            value: replace(
                self,
                outcomes=[result.only(by, value) for result in self.results],
                open_sets={label: each.only(by, value) for label, each in self.open_sets.items()},
                by=None,
            )
            for value in sorted(values, key=lambda value: natural_order(PurePath(value)))
        }

    def rows(self) -> Iterator[tuple["Study", Result | Failure, dict[str, str]]]:
        """Each outcome with its study; with conditions, once for each, with that tag."""
        for value, part in self.conditions.items():
            yield from ((part, each, {str(self.by): value}) for each in part.results)
        for outcome in self.outcomes:
            if isinstance(outcome, Failure) or not self.conditions:
                yield self, outcome, {}

    @cached_property
    def paired_tests(self) -> list[PairedTest]:
        """Each two methods; in a long sweep, each against the first."""
        pairs = list(combinations([each for each in self.results if each.tested], 2))
        if len(self.results) > _MOST_METHODS_PAIRED:
            pairs = pairs[: len(self.results) - 1]
        return [PairedTest.of(*pair) for pair in pairs]


def run_study(
    subject: str,
    split: Split,
    identifiers: Sequence[Identifier],
    strictness: Strictness | None,
    *,
    verifier: Verifier = VERIFIER,
    seconds: float | None = None,
    seed: int = 0,
    by: str | None = None,
    progress: Progress = silent,
) -> Study:
    """Rank with each method, and then, unless `strictness` is None, test it with strangers."""
    outcomes = compare(split, identifiers, seconds=seconds, seed=seed, progress=progress)
    for result in (each for each in outcomes if isinstance(each, Result)):
        _ = result.errors  # sorting millions of scores must not be left to the window's thread
    open_sets, untested, verifiers = {}, {}, list[VerifierModel]()
    for identifier, outcome in zip(identifiers, outcomes, strict=True):
        if strictness and isinstance(outcome, Result):
            try:
                with METHODS.blame(identifier.name):
                    open_sets[outcome.label] = evaluate_open_set(
                        split,
                        identifier,
                        strictness,
                        verifier=verifier,
                        seconds=seconds,
                        seed=seed,
                        # Every condition needs its share of the attempts.
                        enough=math.inf if by else ENOUGH_ATTEMPTS,
                        verifiers=verifiers,
                        progress=progress,
                    )
            except StatureError as error:
                untested[outcome.label] = str(error)
    fitted = [*identifiers, verifier] if strictness else identifiers
    withheld = dict.fromkeys(each.withheld(split.dataset.hashes) for each in fitted)
    adaptations = dict.fromkeys(each.adaptation(split.dataset.skeleton) for each in identifiers)
    notes = [split.summary, *split.notes, *filter(None, [*withheld, *adaptations])]
    if any(each.uses_faces for each in identifiers) and not split.dataset.has_faces:
        notes.append("no recording has a face pictured beside it, so face_weight has no effect")
    return Study(
        subject, split.dataset.labels, notes, seconds, seed, outcomes, open_sets, untested, by
    )


def study_folder(
    folder: Folder,
    design: Design,
    identifiers: Sequence[Identifier],
    strictness: Strictness | None,
    **options: Any,
) -> Study:
    """`run_study`, with its `options`, on a folder that the design splits."""
    try:
        split = design.split(folder.dataset)
    except StatureError as error:
        # A pattern that fits no file is the usual cause of a missing tag.
        untagged = [note for note in folder.notes if UNTAGGED_NOTE in note]
        if not untagged:
            raise
        raise StatureError(f"{error}; {untagged[0]}") from error
    subject = f"{folder.path.resolve().name} ({design.summary or design.protocol.lower()})"
    study = run_study(subject, split, identifiers, strictness, by=design.condition_key, **options)
    return replace(study, notes=[*study.notes, *folder.notes])
