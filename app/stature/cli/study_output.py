"""An evaluation as JSON lines or as text."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from stature.cli.output import Output, complain
from stature.evaluation import (
    Failure,
    Result,
)
from stature.evaluation.metrics import RANKING_METRICS, tabulate
from stature.evaluation.open_set_results import OPEN_SET_METRICS, OpenSetResult
from stature.evaluation.paired import PAIRED_HEADINGS
from stature.evaluation.study import Study
from stature.evaluation.tables import condition_table

_RANKS_IN_TEXT = (1, 2, 3, 5, 10, 20)
_CONFUSIONS_IN_TEXT = 3


def show_study(output: Output, study: Study, protocol: str) -> None:
    summary, *notes = study.notes
    for line in (summary, *(f"Note: {note}" for note in notes)):
        output.note(line)
    if not output.as_json:
        _show_tables(output, study)
        return
    run = {
        "protocol": protocol.lower(),
        "seconds": study.seconds,
        "seed": study.seed,
        "notes": notes,
    }
    for part, outcome, tags in study.rows():
        method = {
            "method": outcome.identifier.name,
            "settings": asdict(outcome.identifier),
            "tags": tags,
        }
        others = {
            "open_set": _open_set_fields(part.open_sets.get(outcome.label)),
            "paired": [
                asdict(each)
                for each in part.paired_tests
                if outcome.label in (each.first, each.second)
            ],
        }
        output.row(method | run | _fields(outcome, study.labels) | others)


def _fields(outcome: Result | Failure, labels: Mapping[int, str]) -> dict[str, Any]:
    if isinstance(outcome, Failure):
        return {"error": outcome.reason}
    if not outcome.tested:  # a value of a tag that only strangers have
        return {"rank1": None, "eer": None, "tested": 0, "strangers": len(outcome.strangers)}
    return {
        "rank1": outcome.rank1,
        "rank1_interval": outcome.rank1_interval,
        "rank1_by_fold": outcome.rank1_by_fold,
        "rank5": outcome.rank5,
        "eer": outcome.errors.eer,
        "strangers": len(outcome.strangers),
        "chosen": outcome.chosen,
        "f1": outcome.f1,
        "true_score": outcome.true_score,
        "folds": outcome.folds,
        "people": len(outcome.people),
        "tested": outcome.tested,
        "insufficient": outcome.insufficient,
        "train_seconds": round(outcome.train_seconds, 3),
        "score_seconds": round(outcome.score_seconds, 6),
        "cmc": outcome.cmc.tolist(),
        "confusion": [
            {
                "person": labels[person],
                "person_id": person,
                "candidate": None if candidate is None else labels[candidate],
                "candidate_id": candidate,
                "count": len(trials),
                "files": [str(trial.key) for trial in trials],
            }
            for (person, candidate), trials in outcome.cells.items()
        ],
    }


def _open_set_fields(result: OpenSetResult | None) -> dict[str, Any] | None:
    if result is None:
        return None
    return {
        "strictness": result.strictness,
        "enrolled": result.gallery_size,
        "right_names": result.right_names if result.members else None,
        "wrong_names": result.wrong_names,
        "strangers_accepted": result.strangers_accepted if result.strangers else None,
        "strangers_interval": result.strangers_interval,
        "equal_error_rate": result.equal_error_rate,
        "threshold": result.threshold,
        "by_seconds": [
            {"seconds": seconds, "rank1": tally.rank1, "right_names": tally.right_names}
            for seconds, tally in result.by_seconds.items()
        ],
    }


def _show_tables(output: Output, study: Study) -> None:
    if results := study.results:
        output.table(*tabulate(RANKING_METRICS, {each.label: each for each in results}))
        output.note("")
        ranks = [rank for rank in _RANKS_IN_TEXT if rank <= len(results[0].people)]
        output.table(
            ("Within rank", *map(str, ranks), "Most often confused"),
            [
                (
                    each.label,
                    *(f"{each.cmc[r - 1]:.1%}" for r in ranks),
                    _confused(each, study.labels),
                )
                for each in results
            ],
        )
    if study.open_sets:
        output.note("")
        output.table(*tabulate(OPEN_SET_METRICS, study.open_sets))
    if study.paired_tests:
        output.note("")
        output.table(PAIRED_HEADINGS, (each.cells for each in study.paired_tests))
    if study.conditions:
        output.note("")
        output.table(*condition_table(study))
    for reason in dict.fromkeys(study.untested.values()):
        output.note(f"Note: {reason}")
    for outcome in study.outcomes:
        if isinstance(outcome, Failure):
            complain(f"{outcome.label} did not run: {outcome.reason}")


def _confused(result: Result, labels: Mapping[int, str]) -> str:
    mistakes = [
        (len(trials), f"{labels[person]} as {labels[candidate]}")
        for (person, candidate), trials in result.cells.items()
        if candidate is not None and candidate != person
    ]
    worst = sorted(mistakes, key=lambda mistake: -mistake[0])[:_CONFUSIONS_IN_TEXT]
    return ", ".join(f"{pair} ({count})" for count, pair in worst) or "nobody"
