"""`stature evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from stature.cli import options
from stature.cli.output import Output, complain
from stature.evaluation import (
    DEFAULT_PROTOCOL,
    PROTOCOLS,
    Failure,
    Result,
    compare,
    find_protocol,
    load_folder,
    sweep,
)
from stature.formats import ReadOptions
from stature.identifiers import DEFAULT_METHOD, METHODS

_RANKS_IN_TEXT = (1, 2, 3, 5, 10, 20)
_CONFUSIONS_IN_TEXT = 3


def evaluate(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", help="A folder or zip with one folder per person.", readable=False
        ),
    ],
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", metavar="M", help=f"{', '.join(METHODS)}; repeat it to compare."),
    ] = None,
    protocol: Annotated[
        str, typer.Option(metavar="P", help=f"How to split: {', '.join(PROTOCOLS)}.")
    ] = DEFAULT_PROTOCOL,
    seconds: options.Seconds = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=V1,V2", help="Change a setting; several values sweep."),
    ] = None,
    seed: options.Seed = 0,
    body: options.Body = None,
    pattern: options.Pattern = None,
    layout: options.LayoutOption = None,
    units: options.UnitsOption = None,
    up: options.UpOption = None,
    frame_rate: options.FrameRate = None,
    joint_order: options.JointOrderOption = None,
    as_json: options.Json = False,
) -> None:
    """Cross-validate methods on a folder of people. No gallery is used or changed."""
    values = {key: text.split(",") for key, text in options.parse_assignments(settings).items()}
    identifiers = sweep(methods or [DEFAULT_METHOD], values)
    make_split = find_protocol(protocol)
    reading = ReadOptions(layout, units, up, frame_rate, joint_order)
    with Output(as_json) as output:
        loaded = load_folder(folder, reading, body=body, pattern=pattern, progress=output.progress)
        for error in loaded.errors:
            output.bad_file(error)
        split = make_split(loaded.dataset)
        output.note(split.summary)
        for note in (*loaded.notes, *split.notes):
            output.note(f"Note: {note}")

        outcomes = compare(split, identifiers, seconds=seconds, seed=seed, progress=output.progress)
        run = {"protocol": protocol.lower(), "seconds": seconds, "seed": seed}
        for outcome in outcomes:
            method = {"method": outcome.identifier.name, "settings": asdict(outcome.identifier)}
            output.row(method | run | _fields(outcome, split.dataset.labels))
        if not as_json:
            _show(output, outcomes, split.dataset.labels)
    if any(isinstance(outcome, Failure) for outcome in outcomes):
        raise typer.Exit(1)


def _fields(outcome: Result | Failure, labels: Mapping[int, str]) -> dict[str, Any]:
    if isinstance(outcome, Failure):
        return {"error": outcome.reason}
    return {
        "rank1": outcome.rank1,
        "rank1_interval": outcome.rank1_interval,
        "rank1_by_fold": outcome.rank1_by_fold,
        "rank5": outcome.rank5,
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


def _show(output: Output, outcomes: Sequence[Result | Failure], labels: Mapping[int, str]) -> None:
    if results := [outcome for outcome in outcomes if isinstance(outcome, Result)]:
        rates = ("Rank-1", "95% interval", "Rank-5", "F1", "True score", "Insufficient")
        output.table(("Method", *rates, "Train a fold", "Score a walk"), map(_figures, results))
        output.note("")
        ranks = [rank for rank in _RANKS_IN_TEXT if rank <= len(results[0].people)]
        output.table(
            ("Within rank", *map(str, ranks), "Most often confused"),
            [
                (each.label, *(f"{each.cmc[r - 1]:.1%}" for r in ranks), _confused(each, labels))
                for each in results
            ],
        )
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            complain(f"{outcome.label} did not run: {outcome.reason}")


def _figures(result: Result) -> tuple[object, ...]:
    low, high = result.rank1_interval
    return (
        result.label,
        f"{result.rank1:.1%}",
        f"{100 * low:.1f}-{high:.1%}",
        f"{result.rank5:.1%}",
        f"{result.f1:.3f}",
        f"{result.true_score:.3f}",
        result.insufficient,
        f"{result.train_seconds:.2f} s",
        f"{1000 * result.score_seconds:.2f} ms",
    )


def _confused(result: Result, labels: Mapping[int, str]) -> str:
    mistakes = [
        (len(trials), f"{labels[person]} as {labels[candidate]}")
        for (person, candidate), trials in result.cells.items()
        if candidate is not None and candidate != person
    ]
    worst = sorted(mistakes, key=lambda mistake: -mistake[0])[:_CONFUSIONS_IN_TEXT]
    return ", ".join(f"{pair} ({count})" for count, pair in worst) or "nobody"
