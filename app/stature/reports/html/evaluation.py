"""An evaluation as a report."""

from dataclasses import asdict
from functools import partial

from stature.evaluation import Failure
from stature.evaluation.metrics import RANKING_METRICS, tabulate
from stature.evaluation.open_set_results import OPEN_SET_METRICS
from stature.evaluation.study import Study
from stature.identifiers.settings import show_settings
from stature.reports.html.document import Report
from stature.reports.plots.evaluation import draw_cmc, draw_confusion
from stature.reports.plots.open_set import (
    draw_accuracy_over_time,
    draw_score_histograms,
    draw_trade_off,
)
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
    for result in study.results:
        report.plot(
            f"Confusions of {result.label}",
            partial(draw_confusion, result=result, labels=study.labels),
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
        report.paragraph(f"{label}:")
        report.plot("Log odds", partial(draw_score_histograms, result=result, label=label))
        report.plot(
            "Accuracy against seconds seen",
            partial(draw_accuracy_over_time, result=result, label=label),
        )
    for label, reason in study.untested.items():
        report.paragraph(f"{label} was not tested with strangers: {reason}.")
