"""Comparing methods on the gallery's own recordings."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter

from PySide6.QtWidgets import QWidget

from stature.errors import StatureError
from stature.evaluation import Failure, Result
from stature.evaluation.metrics import RANKING_METRICS, Metric
from stature.evaluation.paired import PAIRED_HEADINGS
from stature.evaluation.study import Study
from stature.evaluation.tables import CONDITION_HEADINGS, EXPORTS, condition_table
from stature.gallery import ModelStatus, compare_on_gallery, enrolled_tags
from stature.gui.jobs import Job
from stature.gui.models.confusion import ConfusionView
from stature.gui.models.design_bar import DesignBar
from stature.gui.models.strangers import StrangersView
from stature.gui.widgets.controls import Button, Picker, check_box, menu_button
from stature.gui.widgets.dialogs import CSV_FILES, HTML_FILES, choose_target
from stature.gui.widgets.empty import EmptyState
from stature.gui.widgets.layouts import STRETCH, card, column, panel, row, stack, tabs
from stature.gui.widgets.plot_view import PlotView
from stature.gui.widgets.table import Column, Table
from stature.gui.widgets.text import ShrinkingLabel
from stature.gui.workspace import Workspace
from stature.identifiers import DEFAULT_METHOD, METHODS
from stature.reports.html.document import write_html
from stature.reports.html.evaluation import evaluation_report
from stature.reports.plots.evaluation import draw_cmc, draw_score_matrix
from stature.reports.plots.verification import draw_conditions, draw_det, draw_roc
from stature.skeleton import Layout
from stature.tags import values_by_key
from stature.words import sentence

Outcome = Result | Failure

_QUICK_RECORDINGS = 100
_UNDER_WAY = ("Comparing…", "The status bar shows how far it is, and can cancel it.")
_INVITATION = (
    "Compare methods on this gallery",
    "Each recording is held out in turn and identified from the others, so nothing is tested "
    "on what it was trained on. The gallery's own models are not changed.",
)


class ComparisonView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._statuses: Mapping[str, Sequence[ModelStatus]] = {}
        self.study: Study | None = None
        self._is_fresh = True
        self.methods = {
            name: check_box(
                name,
                f"{identifier.title}. {identifier.summary}",
                checked=name in (DEFAULT_METHOD, "knn"),
            )
            for name, identifier in METHODS.items()
        }
        for name, box in self.methods.items():
            if obstacle := METHODS[name].fitting_obstacle:
                box.setEnabled(False)
                box.setToolTip(sentence(obstacle))
        self.layouts = Picker[Layout](tip="Recordings from different sensors are never compared")
        self.compare_button = Button("Compare", self._compare, role="primary", key="Ctrl+Return")
        self.design = DesignBar()
        exports = {f"The {name} as CSV…": partial(self._export, name) for name in EXPORTS}
        self.save_button = menu_button("Save", {"A report…": self._save_report, **exports})
        self.save_button.setEnabled(False)

        self.table = Table[Outcome](
            [Column("Method", lambda each: each.label), *map(_column_of, RANKING_METRICS)]
        )
        self.notes = ShrinkingLabel(role="muted")
        self.cmc = PlotView(
            "The share of walks whose person is within the first so many candidates."
        )
        self.confusion = ConfusionView(workspace)
        self.strangers = StrangersView()
        self.det = PlotView("Each walk checked against each person by the method's own score.")
        self.roc = PlotView("The same errors as in the DET, as true matches against false ones.")
        self.scores = PlotView("The mean score that each person's walks give to each enrolled one.")
        self.heat_map = PlotView("Rank-1 for each value of the tag.")
        self.conditions = _text_table(["Value", *CONDITION_HEADINGS])
        self.paired = _text_table(PAIRED_HEADINGS)
        self._by_condition = panel(row((self.heat_map, 2), (self.conditions, 3)))
        self.tabs = tabs(
            {
                "Ranking": self.cmc,
                "By condition": self._by_condition,
                "DET and ROC": panel(row(self.det, self.roc, spacing=0)),
                "Paired tests": self.paired,
                "Confusion": self.confusion,
                "Scores": self.scores,
                "Strangers": self.strangers,
            }
        )
        self.invitation = EmptyState("scale-balance", *_INVITATION)
        findings = panel(column(self.table, self.notes, (card(self.tabs, margins=5), 1), spacing=6))
        self._body = stack(self.invitation, findings)
        choices = row(
            *self.methods.values(),
            STRETCH,
            self.layouts,
            self.save_button,
            self.compare_button,
            spacing=10,
        )
        self.setLayout(column(choices, self.design, (self._body, 1), spacing=10))

        self.table.current_changed.connect(self._show_current)
        workspace.gallery_changed.connect(self._discard)

    def offer(self, statuses: Mapping[str, Sequence[ModelStatus]]) -> None:
        self._statuses = statuses
        layouts = [status.skeleton.layout for status in next(iter(statuses.values()))]
        self.layouts.offer((layout.title, layout) for layout in layouts)
        self.layouts.setVisible(len(layouts) > 1)
        gallery = self._workspace.gallery
        self._workspace.jobs.start(
            Job(
                lambda _: values_by_key(chain.from_iterable(enrolled_tags(gallery).values())),
                self.design.offer,
                slot=self.design,
            )
        )

    def _compare(self) -> None:
        self._is_fresh = False
        chosen = [
            self._statuses[name][0].recipe for name, box in self.methods.items() if box.isChecked()
        ]
        if not chosen:
            self._invite("No method is ticked", "Tick at least one above.")
            return
        try:
            design = self.design.design()
        except StatureError as error:
            self._invite("That is no tag", sentence(error))
            return
        self.compare_button.setEnabled(False)
        self._invite(*_UNDER_WAY)
        identifiers = [recipe.identifier for recipe in chosen]
        self._workspace.jobs.start(
            Job(
                partial(
                    compare_on_gallery,
                    self._workspace.gallery,
                    self.layouts.value,
                    identifiers,
                    design=design,
                    probes=self.design.probes,
                    labeller=self.design.labeller,
                ),
                self._show_study,
                "Comparing",
                slot=self,
                failed=lambda error: self._invite(
                    "These recordings cannot be compared", sentence(error)
                ),
                ended=self._end,
            )
        )

    def compare_if_quick(self) -> None:
        """A small gallery's first comparison takes a moment, so nobody need ask for it."""
        if (
            self._is_fresh
            and self.layouts.count()
            and self._workspace.overview.recordings <= _QUICK_RECORDINGS
        ):
            self._compare()

    def _end(self) -> None:
        self.compare_button.setEnabled(True)
        if self.study is None and self.invitation.title.text() == _UNDER_WAY[0]:
            self._invite(*_INVITATION)

    def _discard(self) -> None:
        """Figures for a gallery that has changed would mislead, and may name erased people."""
        self._workspace.jobs.abandon(self)
        self.compare_button.setEnabled(True)
        self._invite(*_INVITATION)

    def _invite(self, title: str, advice: str) -> None:
        self.study = None
        self.save_button.setEnabled(False)
        self.invitation.title.setText(title)
        self.invitation.advice.setText(advice)
        self._body.setCurrentIndex(0)

    def _show_study(self, study: Study) -> None:
        self.study = study
        self.save_button.setEnabled(True)
        self._body.setCurrentIndex(1)
        self.table.show_items(study.outcomes)
        self.table.fit_rows(most=4)
        for plot, draw in ((self.cmc, draw_cmc), (self.det, draw_det), (self.roc, draw_roc)):
            if study.results:
                plot.draw(partial(draw, results=study.results))
            else:
                plot.say("None of these methods can run on this gallery.")
        self.paired.show_items([each.cells for each in study.paired_tests])
        self.tabs.setTabVisible(self.tabs.indexOf(self.paired), bool(study.paired_tests))
        self.tabs.setTabVisible(self.tabs.indexOf(self._by_condition), bool(study.conditions))
        if study.conditions:
            self.conditions.show_items(condition_table(study)[1])
            self.heat_map.draw(partial(draw_conditions, study=study))
            self.tabs.setCurrentWidget(self._by_condition)

    def _show_current(self) -> None:
        outcome = self.table.current
        if self.study and isinstance(outcome, Result):
            self.notes.say(" ".join(map(sentence, self.study.notes)))
            self.confusion.show_result(outcome, self.study.labels)
            self.scores.draw(partial(draw_score_matrix, result=outcome, labels=self.study.labels))
            self.strangers.show_study(self.study, outcome)
        elif isinstance(outcome, Failure):
            self.notes.say(f"{outcome.label} did not run: {outcome.reason}.", "bad")

    def _export(self, name: str) -> None:
        study = self.study
        if study and (path := choose_target(self, f"Save the {name}", f"{name}.csv", CSV_FILES)):
            saved = partial(self._workspace.announced.emit, f"Saved the {name} as {path}")
            self._workspace.jobs.start(
                Job(lambda _: EXPORTS[name](study, path), lambda _: saved(), "Saving")
            )

    def _save_report(self) -> None:
        if self.study and (
            path := choose_target(self, "Save the report", "comparison.html", HTML_FILES)
        ):
            self._workspace.save_report(evaluation_report(self.study), path, write_html)


def _text_table(headings: Sequence[str]) -> Table[list[str]]:
    """Two columns of names, and then figures."""
    return Table[list[str]](
        [
            Column(
                title, itemgetter(at), letters=0 if at < 2 else max(len(title), 6), numeric=at >= 2
            )
            for at, title in enumerate(headings)
        ]
    )


def _column_of(figure: Metric[Result]) -> Column[Outcome]:
    return Column(
        figure.title,
        lambda each: figure.text(each) if isinstance(each, Result) else "–",
        letters=max(len(figure.title) - 1, 6),
        tip=figure.meaning,
        detail=lambda each: figure.meaning if isinstance(each, Result) else sentence(each.reason),
        numeric=True,
    )
