"""A study as tables: by condition for people to read, and in full for other programs."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from stature.evaluation.open_set_results import OpenSetResult
from stature.evaluation.results import Result
from stature.evaluation.study import Study
from stature.formats import write_table
from stature.tags import values_by_key
from stature.words import percent

UNTAGGED = "(none)"
CONDITION_HEADINGS = ("Method", "Tested", "Rank-1", "95% interval", "EER", "DIR", "FPIR")
Row = list[object]


def condition_table(study: Study) -> tuple[list[str], list[list[str]]]:
    """Headings, and a row for each value of the study's tag and each method."""
    rows = [
        [
            value or UNTAGGED,
            result.label,
            *_condition_cells(result, part.open_sets.get(result.label)),
        ]
        for value, part in study.conditions.items()
        for result in part.results
    ]
    return [str(study.by), *CONDITION_HEADINGS], rows


def _condition_cells(result: Result, open_set: OpenSetResult | None) -> list[str]:
    """A value may have only strangers, or none."""
    ranking = ["-", "-"]
    if result.tested:
        low, high = result.rank1_interval
        ranking = [percent(result.rank1), f"{100 * low:.1f}-{high:.1%}"]
    named = open_set.right_names if open_set and open_set.members else None
    accepted = open_set.strangers_accepted if open_set and open_set.strangers else None
    return [str(result.tested), *ranking, *map(percent, (result.errors.eer, named, accepted))]


def write_scores(study: Study, path: Path) -> None:
    """A row per method, probe and enrolled person. A probe that held too little has one, empty."""
    keys, labels = _tag_keys(study), study.labels

    def rows() -> Iterator[Row]:
        for result in study.results:
            for trial in (*result.trials, *result.strangers):
                probe = [result.label, str(trial.key), labels[trial.person]]
                context = [trial.fold + 1, *map(trial.tags.get, keys)]
                if trial.scores is None:
                    yield [*probe, None, None, *context]
                    continue
                scored = zip(
                    trial.scores.people.tolist(), trial.scores.values.tolist(), strict=True
                )
                yield from ([*probe, labels[person], score, *context] for person, score in scored)

    columns = ["method", "probe", "true_person", "person", "score", "fold"]
    write_table(path, columns + [f"tag_{key}" for key in keys], rows())


def write_decisions(study: Study, path: Path) -> None:
    """A row for each attempt in the test with strangers: what the verifier made of it."""
    keys, labels = _tag_keys(study), study.labels
    rows = (
        [
            *(method, str(each.walk.key), labels[each.person], each.enrolled),
            *(labels.get(each.candidate or 0), each.score, each.named),
            *map(each.walk.tags.get, keys),
        ]
        for method, result in study.open_sets.items()
        for each in result.attempts
        if each.walk
    )
    columns = ["method", "probe", "true_person", "enrolled", "candidate", "log_odds", "named"]
    write_table(path, columns + [f"tag_{key}" for key in keys], rows)


def write_curves(study: Study, path: Path) -> None:
    """A row for each point of each curve, with rates from 0 to 1."""
    curves: list[tuple[str, str, str, Any, str, Any]] = []
    for result in study.results:
        errors, ranks = result.errors, range(1, len(result.cmc) + 1)
        curves += [
            (result.label, "cmc", "rank", ranks, "share", result.cmc),
            (result.label, "det", "fmr", errors.fmr, "fnmr", errors.fnmr),
            (result.label, "roc", "fmr", errors.fmr, "tmr", 1 - errors.fnmr),
        ]
    for label, result_with_strangers in study.open_sets.items():
        (fpir, named), clips = result_with_strangers.curve, result_with_strangers.by_seconds
        curves += [
            (label, "open_set", "fpir", fpir, "dir", named),
            (
                label,
                "seconds",
                "seconds",
                list(clips),
                "rank1",
                [each.rank1 for each in clips.values()],
            ),
            (
                label,
                "seconds",
                "seconds",
                list(clips),
                "dir",
                [each.right_names for each in clips.values()],
            ),
        ]
    rows = (
        [method, curve, x_name, x, y_name, y]
        for method, curve, x_name, xs, y_name, ys in curves
        for x, y in zip(xs, ys, strict=True)
    )
    write_table(path, ["method", "curve", "x_name", "x", "y_name", "y"], rows)


EXPORTS: dict[str, Callable[[Study, Path], None]] = {
    "scores": write_scores,
    "decisions": write_decisions,
    "curves": write_curves,
}


def _tag_keys(study: Study) -> list[str]:
    trials = (
        trial for result in study.results[:1] for trial in (*result.trials, *result.strangers)
    )
    return list(values_by_key(trial.tags for trial in trials))
