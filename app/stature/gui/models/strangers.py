"""A comparison's test with strangers."""

from functools import partial

from PySide6.QtWidgets import QWidget

from stature.evaluation import Result
from stature.evaluation.open_set_results import OPEN_SET_METRICS
from stature.evaluation.study import Study
from stature.gui.widgets.empty import EmptyState
from stature.gui.widgets.layouts import STRETCH, column, panel, row, stack
from stature.gui.widgets.plot_view import PlotView
from stature.gui.widgets.text import label
from stature.reports.plots.open_set import (
    draw_accuracy_over_time,
    draw_score_histograms,
    draw_trade_off,
)
from stature.words import sentence


class StrangersView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figures = {
            figure: label(role="chip", tip=figure.meaning) for figure in OPEN_SET_METRICS
        }
        self.trade_off = PlotView(
            "Each curve moves the threshold. Its dot is the strictness in force."
        )
        self.histograms = PlotView(
            "Strangers should lie left of the threshold, and enrolled people right of it."
        )
        self.over_time = PlotView("Enrolled people's walks, cut to their first seconds.")
        self._untested = EmptyState("account-question-outline", "Not tested with strangers", "")
        chips = row(*self.figures.values(), STRETCH, spacing=4, margins=(6, 6, 0, 0))
        plots = row(self.trade_off, self.histograms, self.over_time, spacing=0)
        self._body = stack(panel(column(chips, (plots, 1), spacing=0)), self._untested)
        self.setLayout(column(self._body))

    def show_study(self, study: Study, shown: Result) -> None:
        result = study.open_sets.get(shown.label)
        self._body.setCurrentIndex(result is None)
        if result is None:
            self._untested.advice.setText(sentence(study.untested.get(shown.label, "")))
            return
        for figure, chip in self.figures.items():
            chip.setText(f"{figure.title}  {figure.text(result)}")
        self.trade_off.draw(partial(draw_trade_off, results=study.open_sets))
        self.histograms.draw(partial(draw_score_histograms, result=result, label=shown.label))
        self.over_time.draw(partial(draw_accuracy_over_time, result=result, label=shown.label))
