"""An evaluation as a report."""

from dataclasses import asdict
from functools import partial

from stature.evaluation import Failure
from stature.evaluation.figures import RANKING_FIGURES
from stature.evaluation.study import Study
from stature.identifiers.settings import show_settings
from stature.reports.html.document import Report
from stature.reports.plots.evaluation import draw_cmc, draw_confusion
from stature.words import sentence


def evaluation_report(study: Study) -> Report:
    report = Report(f"Evaluation of {study.subject}")
    probes = "whole recordings" if study.seconds is None else f"the first {study.seconds:g} s"
    report.paragraph(
        " ".join(map(sentence, [*study.notes, f"probes are {probes}; the seed is {study.seed}"]))
    )

    report.heading("Ranking")
    report.table(
        ["Method", *(figure.title for figure in RANKING_FIGURES)],
        (
            [each.label, *(figure.text(each) for figure in RANKING_FIGURES)]
            for each in study.results
        ),
    )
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

    report.heading("Settings")
    rows = (
        [each.label, show_settings(asdict(each.identifier)) or "none"] for each in study.outcomes
    )
    report.table(["Method", "Settings"], rows)
    report.heading("What the figures mean")
    report.table([], ([figure.title, figure.meaning] for figure in RANKING_FIGURES))
    return report
