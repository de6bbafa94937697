"""`stature evaluate`."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from stature.cli import options
from stature.cli.output import Output, complain
from stature.cli.reading import options_for, with_reading_options
from stature.evaluation import (
    DEFAULT_PROTOCOL,
    PROTOCOLS,
    Failure,
    Result,
    find_protocol,
    load_folder,
    sweep,
)
from stature.evaluation.metrics import RANKING_METRICS, tabulate
from stature.evaluation.open_set_results import OPEN_SET_METRICS, OpenSetResult
from stature.evaluation.study import Study, study_folder
from stature.formats import ReadArguments
from stature.gui.system import check_qt_libraries
from stature.identifiers import DEFAULT_METHOD, METHODS, Strictness, make_verifier

_RANKS_IN_TEXT = (1, 2, 3, 5, 10, 20)
_CONFUSIONS_IN_TEXT = 3


@with_reading_options
def evaluate(
    context: typer.Context,
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", help="A folder or zip with one folder per person.", readable=False
        ),
    ],
    methods: Annotated[
        list[str] | None,
        typer.Option(
            "--method", metavar="M", help=f"{', '.join(METHODS.names)}; repeat it to compare."
        ),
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
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write an HTML report.")
    ] = None,
    strangers: Annotated[
        bool, typer.Option(help="Also test with half of the people as strangers.")
    ] = True,
    strictness: options.StrictnessOption = None,
    verifier_settings: Annotated[
        list[str] | None,
        typer.Option(
            "--verifier", metavar="KEY=VALUE", help="Change a setting of the stranger check."
        ),
    ] = None,
    bodies: options.Bodies = None,
    pattern: options.Pattern = None,
    zip_names: options.ZipNames = None,
    *,
    reading: ReadArguments,
    as_json: options.Json = False,
) -> None:
    """Cross-validate methods on a folder of people. No gallery is changed."""
    values = {key: text.split(",") for key, text in options.parse_assignments(settings).items()}
    identifiers = sweep(methods or [DEFAULT_METHOD], values)
    verifier = make_verifier(options.parse_assignments(verifier_settings))
    if report:
        check_qt_libraries()
    find_protocol(protocol)  # a misspelt one is refused before any file is read
    with Output(as_json) as output:
        loaded = load_folder(
            folder,
            options_for(context, reading),
            body=bodies,
            pattern=pattern,
            zip_names=zip_names,
            progress=output.progress,
        )
        for error in loaded.errors:
            output.bad_file(error)
        check = (strictness or Strictness.STANDARD) if strangers else None
        study = study_folder(
            loaded,
            protocol,
            identifiers,
            check,
            verifier=verifier,
            seconds=seconds,
            seed=seed,
            progress=output.progress,
        )
        summary, *notes = study.notes
        for line in (summary, *(f"Note: {note}" for note in notes)):
            output.note(line)

        run = {"protocol": protocol.lower(), "seconds": seconds, "seed": seed, "notes": notes}
        for outcome in study.outcomes:
            method = {"method": outcome.identifier.name, "settings": asdict(outcome.identifier)}
            open_set = {"open_set": _open_set_fields(study.open_sets.get(outcome.label))}
            output.row(method | run | _fields(outcome, study.labels) | open_set)
        if not as_json:
            _show(output, study)
        if report:
            _save_report(study, report)
    if any(isinstance(outcome, Failure) for outcome in study.outcomes):
        raise typer.Exit(1)


def _save_report(study: Study, path: Path) -> None:
    from stature.reports.headless import save_report
    from stature.reports.html.evaluation import evaluation_report

    save_report(evaluation_report(study), path)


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


def _open_set_fields(result: OpenSetResult | None) -> dict[str, Any] | None:
    if result is None:
        return None
    return {
        "strictness": result.strictness,
        "enrolled": result.gallery_size,
        "right_names": result.right_names,
        "wrong_names": result.wrong_names,
        "strangers_accepted": result.strangers_accepted,
        "strangers_interval": result.strangers_interval,
        "equal_error_rate": result.equal_error_rate,
        "threshold": result.threshold,
        "by_seconds": [
            {"seconds": seconds, "rank1": tally.rank1, "right_names": tally.right_names}
            for seconds, tally in result.by_seconds.items()
        ],
    }


def _show(output: Output, study: Study) -> None:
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
