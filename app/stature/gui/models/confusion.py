"""A confusion matrix whose cells open their recordings."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip, QWidget

from stature.evaluation import Result, Trial
from stature.gallery import StoredRecording, list_recordings, load_recording, short_source
from stature.gui.jobs import Job
from stature.gui.widgets.controls import Button, Picker
from stature.gui.widgets.layouts import column, panel, row
from stature.gui.widgets.player import Player
from stature.gui.widgets.plot_view import PlotView
from stature.gui.widgets.text import paragraph, tooltip
from stature.gui.workspace import Workspace
from stature.reports.plots.evaluation import confusion_axis, draw_confusion
from stature.reports.stage import Playback
from stature.words import count_of


class ConfusionView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._labels: Mapping[int, str] = {}
        self._cells: dict[tuple[int, int], Sequence[Trial]] = {}
        self._reach = 0.5
        self.matrix = PlotView("Click a cell to see its recordings. Scroll to zoom.", zoomable=True)
        self.caption = paragraph()
        self.recordings = Picker[StoredRecording](tip="The recordings in this cell", letters=10)
        self.player = Player()
        reveal = Button(
            "", self._reveal, icon="account-arrow-right-outline", tip="Show it on the People page"
        )
        self._opened = panel(
            column(self.caption, row((self.recordings, 1), reveal), (self.player, 1), margins=8),
            width=330,
        )
        self._opened.hide()
        self.setLayout(row((self.matrix, 1), self._opened))
        self.matrix.hovered.connect(self._describe_cell)
        self.matrix.clicked.connect(self._open_cell)
        self.recordings.picked.connect(self._play)

    def show_result(self, result: Result, labels: Mapping[int, str]) -> None:
        place = {person: index for index, person in enumerate([*confusion_axis(result), None])}
        self._labels = labels
        self._cells = {
            (place[candidate], place[person]): trials
            for (person, candidate), trials in result.cells.items()
            if person in place and candidate in place
        }
        # Among many people a cell is too small to hit, so a near miss counts.
        self._reach = max(0.5, len(place) / 80)
        self._opened.hide()
        self.matrix.draw(partial(draw_confusion, result=result, labels=labels))

    def _trials_at(self, x: float, y: float) -> Sequence[Trial]:
        distance, cell = min(
            ((max(abs(cell[0] - x), abs(cell[1] - y)), cell) for cell in self._cells),
            default=(self._reach, (0, 0)),
        )
        return self._cells[cell] if distance < self._reach else ()

    def _describe(self, trials: Sequence[Trial]) -> str:
        person, candidate = trials[0].person, trials[0].candidate
        walks = f"{count_of(len(trials), 'walk')} of {self._labels[person]}"
        if candidate is None:
            return f"{walks} held too little"
        return (
            f"{walks} ranked rightly"
            if candidate == person
            else f"{walks} taken for {self._labels[candidate]}"
        )

    def _describe_cell(self, point: tuple[float, float] | None) -> None:
        trials = self._trials_at(*point) if point else ()
        QToolTip.showText(QCursor.pos(), tooltip(self._describe(trials)) if trials else "", self)

    def _open_cell(self, x: float, y: float) -> None:
        if trials := self._trials_at(x, y):
            self.caption.setText(self._describe(trials))
            gallery, ids = self._workspace.gallery, [int(str(trial.key)) for trial in trials]
            self._workspace.jobs.start(
                Job(lambda _: list_recordings(gallery, ids=ids), self._offer, slot=self)
            )

    def _offer(self, recordings: Sequence[StoredRecording]) -> None:
        self.recordings.offer((short_source(each.source, 2), each) for each in recordings)
        self._opened.setVisible(bool(recordings))
        if recordings:
            self._play()

    def _play(self) -> None:
        gallery, stored = self._workspace.gallery, self.recordings.value
        self._workspace.jobs.start(
            Job(lambda _: Playback(load_recording(gallery, stored.id)), self.player.load, slot=self)
        )

    def _reveal(self) -> None:
        self._workspace.person_requested.emit(
            self.recordings.value.person_id, self.recordings.value.id
        )
