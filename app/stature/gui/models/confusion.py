"""A confusion matrix whose cells open their recordings."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from stature.evaluation import Result, Trial
from stature.gallery import StoredRecording, list_recordings, load_recording, short_source
from stature.gui.jobs import Job
from stature.gui.widgets.controls import Button, Picker
from stature.gui.widgets.layouts import column, panel, row
from stature.gui.widgets.player import Player
from stature.gui.widgets.plot_view import PlotView
from stature.gui.widgets.table import Column, Table
from stature.gui.widgets.text import paragraph
from stature.gui.workspace import Workspace
from stature.reports.plots import Canvas
from stature.reports.plots.evaluation import confusion_axis, draw_confusion
from stature.reports.stage import Playback
from stature.words import count_of


class ConfusionView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._labels: Mapping[int, str] = {}
        self._cells: dict[tuple[int, int], Sequence[Trial]] = {}
        self.matrix = PlotView("Click a cell to see its recordings.")
        self.mistakes = Table[Sequence[Trial]](
            [
                Column("True person", lambda cell: self._labels[cell[0].person]),
                Column("Taken for", lambda cell: self._name_candidate(cell[0])),
                Column("Walks", lambda cell: str(len(cell)), 5, numeric=True),
            ]
        )
        self.mistakes.setFixedWidth(300)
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
        self.setLayout(row((self.matrix, 1), self.mistakes, self._opened))
        self.mistakes.clicked.connect(self._open_mistake)
        self.mistakes.activated.connect(self._open_mistake)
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
        self._opened.hide()
        wrong = [trials for (person, first), trials in result.cells.items() if person != first]
        self.mistakes.show_items(sorted(wrong, key=lambda cell: (-len(cell), cell[0].person)))
        self.mistakes.clearSelection()
        self.mistakes.setVisible(bool(wrong))
        self.matrix.draw(partial(self._draw, result))

    def _draw(self, result: Result, canvas: Canvas) -> None:
        draw_confusion(canvas, result, self._labels)
        canvas.hint = self._describe_cell

    def _name_candidate(self, trial: Trial) -> str:
        return "(too little)" if trial.candidate is None else self._labels[trial.candidate]

    def _trials_at(self, x: float, y: float) -> Sequence[Trial]:
        # Among many people a cell is too small to hit, so a near miss counts.
        reach = max(0.5, self.matrix.canvas.item.vb.viewRect().width() / 80)
        distance, cell = min(
            ((max(abs(cell[0] - x), abs(cell[1] - y)), cell) for cell in self._cells),
            default=(reach, (0, 0)),
        )
        return self._cells[cell] if distance < reach else ()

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

    def _describe_cell(self, x: float, y: float) -> str:
        trials = self._trials_at(x, y)
        return self._describe(trials) if trials else ""

    def _open_cell(self, x: float, y: float) -> None:
        self._open(self._trials_at(x, y))

    def _open_mistake(self) -> None:
        self._open(self.mistakes.current or ())

    def _open(self, trials: Sequence[Trial]) -> None:
        if trials:
            self.caption.setText(self._describe(trials))
            gallery, ids = (
                self._workspace.gallery,
                [t.key for t in trials if isinstance(t.key, int)],
            )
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
