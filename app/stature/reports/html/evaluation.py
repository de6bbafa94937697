"""An evaluation as a report."""

from dataclasses import asdict
from functools import partial

from stature.evaluation import Failure
from stature.evaluation.metrics import RANKING_METRICS, tabulate
from stature.evaluation.open_set_results import OPEN_SET_METRICS
from stature.evaluation.paired import PAIRED_HEADINGS
from stature.evaluation.study import Study
from stature.evaluation.tables import condition_table
from stature.identifiers.settings import show_settings
from stature.reports.html.document import Report
from stature.reports.plots.evaluation import draw_cmc, draw_confusion, draw_score_matrix
from stature.reports.plots.open_set import (
    draw_accuracy_over_time,
    draw_score_histograms,
    draw_trade_off,
)
from stature.reports.plots.verification import draw_conditions, draw_det, draw_roc
from stature.words import sentence


def evaluation_report(study: Study) -> Report:
    report = Report(f"Evaluation of {study.subject}")
    probes = "whole recordings" if study.seconds is None else f"the first {study.seconds:g} s"
    report.paragraph(
        " ".join(map(sentence, [*study.notes, f"probes are {probes}; the seed is {study.seed}"]))
    )

    report.heading("Ranking")
    report.table(*tabulate(RANKING_METRICS, {each.label: each for each in study.results}))
    for outcome in study.outcomes:
        if isinstance(outcome, Failure):
            report.paragraph(f"{outcome.label} did not run: {outcome.reason}.")
    if study.results:
        report.plot("Cumulative match curves", partial(draw_cmc, results=study.results))
        report.plot("DET", partial(draw_det, results=study.results))
        report.plot("ROC", partial(draw_roc, results=study.results))
    if study.paired_tests:
        report.heading("Paired tests, with people as the units")
        report.table(PAIRED_HEADINGS, (each.cells for each in study.paired_tests))
    if study.conditions:
        report.heading(f"By {study.by}")
        report.plot(f"Rank-1 by {study.by}", partial(draw_conditions, study=study))
        report.table(*condition_table(study))
    if study.results:
        report.heading("Person by person")
    for result in study.results:
        report.plot(
            f"Confusions of {result.label}",
            partial(draw_confusion, result=result, labels=study.labels),
        )
        report.plot(
            f"Mean scores of {result.label}",
            partial(draw_score_matrix, result=result, labels=study.labels),
        )

    _add_strangers(report, study)

    report.heading("Settings")
    rows = (
        [each.label, show_settings(asdict(each.identifier)) or "none"] for each in study.outcomes
    )
    report.table(["Method", "Settings"], rows)
    report.heading("What the figures mean")
    meanings = [(each.title, each.meaning) for each in RANKING_METRICS]
    report.table([], meanings + [(each.title, each.meaning) for each in OPEN_SET_METRICS])
    return report


def _add_strangers(report: Report, study: Study) -> None:
    if study.open_sets:
        one_in = next(iter(study.open_sets.values())).strictness.one_in
        report.heading(f"With strangers, set to accept about 1 in {one_in:,}")
        report.table(*tabulate(OPEN_SET_METRICS, study.open_sets))
        report.plot(
            "Right names against strangers accepted",
            partial(draw_trade_off, results=study.open_sets),
        )
    for label, result in study.open_sets.items():
        report.plot(
            f"Log odds of {label}", partial(draw_score_histograms, result=result, label=label)
        )
        report.plot(
            f"Accuracy against seconds seen of {label}",
            partial(draw_accuracy_over_time, result=result, label=label),
        )
    for label, reason in study.untested.items():
        report.paragraph(f"{label} was not tested with strangers: {reason}.")
