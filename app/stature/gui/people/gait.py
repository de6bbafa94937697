"""The Gait tab: one recording's steps and curves, another overlaid, and all of a person's."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from stature.features.gait_analysis import CAUTION, PARAMETERS, Angle, GaitAnalysis, Parameter
from stature.gallery import (
    EnrolledGait,
    StoredRecording,
    enrolled_gaits,
    export_gait,
    export_gait_curves,
    short_source,
)
from stature.gui.jobs import Job
from stature.gui.people.gait_table import GaitTable
from stature.gui.widgets.controls import Picker, Switch, menu_button
from stature.gui.widgets.dialogs import CSV_FILES, choose_target
from stature.gui.widgets.empty import EmptyState
from stature.gui.widgets.layouts import STRETCH, column, panel, row, scrolling, stack
from stature.gui.widgets.player import Player
from stature.gui.widgets.plot_view import PlotView
from stature.gui.widgets.text import ShrinkingLabel, paragraph
from stature.gui.workspace import Workspace
from stature.reports.plots.gait import draw_across_recordings, draw_curves, draw_heel_strikes
from stature.words import sentence

_VIEWS = _STEPS, _CURVES, _ACROSS = "Steps", "Curves", "All recordings"


class GaitPanel(QWidget):
    def __init__(self, workspace: Workspace, player: Player) -> None:
        super().__init__()
        self._workspace = workspace
        self._stored: StoredRecording | None = None
        self._gaits: list[EnrolledGait] = []
        self._shown, self._is_stale = 0, False

        self.view = Switch(_VIEWS)
        self.other = Picker[int | None](tip="Overlay another of their recordings", letters=13)
        self.parameter = Picker[Parameter | str](
            [("Cadence", "cadence"), ("Speed", "speed"), *((e.title, e) for e in PARAMETERS)],
            "What to follow across their recordings",
        )
        self.pace = ShrinkingLabel()
        self.table, self.note = GaitTable(), paragraph()
        self.strikes = PlotView("Click to go to that moment.")
        self.strikes.setMinimumHeight(160)
        self.curves = {
            angle: PlotView(
                "From one heel strike to that side's next. A line is the mean cycle, "
                "and its band is one standard deviation."
            )
            for angle in Angle
        }
        self.across = PlotView("Numbered in order of enrolment, as in the list to compare with.")
        self.refusal = EmptyState("walk", "No gait to measure", "")
        self.refusal.advice.setFixedWidth(260)

        hip, knee, arm = self.curves.values()
        self._pages = {
            _STEPS: scrolling(column(self.table, (self.strikes, 1), spacing=4)),
            _CURVES: panel(column((knee, 1), (row(hip, arm, spacing=0), 1), spacing=0)),
            _ACROSS: self.across,
        }
        self._body = stack(QWidget(), *self._pages.values(), self.refusal)
        self.export = menu_button(
            "",
            {
                "Export their gait figures…": partial(self._export, "gait", export_gait),
                "Export their gait curves…": partial(
                    self._export, "gait-curves", export_gait_curves
                ),
            },
            icon="dots-horizontal",
            tip="Export this person's gait",
        )
        self.setLayout(
            column(
                row(self.view, STRETCH, self.export),
                row((self.pace, 1), self.other, self.parameter),
                (self._body, 1),
                self.note,
                spacing=6,
                margins=6,
            )
        )
        for changed in (self.view.switched, self.other.picked, self.parameter.picked):
            changed.connect(self._draw)
        player.moved.connect(self.strikes.move_cursor)
        self.strikes.clicked.connect(lambda seconds, _: player.seek(seconds))
        self.parameter.hide()

    def show_recording(self, stored: StoredRecording) -> None:
        """Nothing is measured until the tab is on show."""
        if self._stored and self._stored.person_id != stored.person_id:
            # One person's figures must never stand under another's name.
            self._gaits = []
            self._body.setCurrentIndex(0)
            self.pace.clear()
            self.other.offer([])
        self._stored, self._is_stale = stored, True
        if self.isVisible():
            self._load()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._load()

    def _load(self) -> None:
        assert self._stored is not None
        self._is_stale = False
        work = partial(enrolled_gaits, self._workspace.gallery, person_id=self._stored.person_id)
        self._workspace.jobs.start(Job(work, partial(self._take, self._stored.id), slot=self))

    def _take(self, shown_id: int, gaits: list[EnrolledGait]) -> None:
        ids = [each.recording.id for each in gaits]
        if shown_id not in ids:  # deleted or moved meanwhile; the page is about to catch up
            return
        self._gaits, self._shown = gaits, ids.index(shown_id)
        others = [
            (f"{number}  ·  {short_source(each.recording.source)}", each.recording.id)
            for number, each in enumerate(gaits, 1)
            if each.analysis and each.recording.id != shown_id
        ]
        self.other.offer([("Compare with…", None), *others])
        self.other.setEnabled(bool(others))
        self._draw()

    def _draw(self) -> None:
        if not self._gaits:
            return
        view, (_, analysis, cause) = _VIEWS[self.view.index], self._gaits[self._shown]
        self.other.setVisible(view != _ACROSS)
        self.parameter.setVisible(view == _ACROSS)
        self.refusal.advice.setText(sentence(cause))
        self._body.setCurrentWidget(
            self._pages[view] if analysis or view == _ACROSS else self.refusal
        )
        self.note.setText(f"{sentence(analysis.note if analysis else '')} {CAUTION}".strip())
        analyses = {each.recording.id: each.analysis for each in self._gaits}
        self.across.draw(
            partial(
                draw_across_recordings,
                parameter=self.parameter.value,
                analyses=list(analyses.values()),
                shown=self._shown,
            )
        )
        if analysis:
            self._draw_walk(analysis, analyses[self.other.value] if self.other.value else None)
        else:
            self.pace.clear()

    def _draw_walk(self, analysis: GaitAnalysis, other: GaitAnalysis | None) -> None:
        cadence, speed = (f" ({other.cadence:.0f})", f" ({other.speed:.2f})") if other else ("", "")
        self.pace.setText(
            f"{analysis.cadence:.0f}{cadence} steps/min  ·  {analysis.speed:.2f}{speed} m/s"
        )
        self.table.show_walks(analysis, other)
        self.strikes.draw(partial(draw_heel_strikes, analysis=analysis))
        for angle, plot in self.curves.items():
            plot.draw(partial(draw_curves, angle=angle, analysis=analysis, other=other))

    def _export(self, name: str, write: Callable[..., int]) -> None:
        if self._stored and (path := choose_target(self, "Export gait", f"{name}.csv", CSV_FILES)):
            gallery, person_id = self._workspace.gallery, self._stored.person_id
            self._workspace.export(partial(write, gallery, path, person_id=person_id), "row", path)
