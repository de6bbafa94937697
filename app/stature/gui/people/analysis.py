"""One recording in plots, tied to a player."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from PySide6.QtWidgets import QTabWidget

from stature.arrays import Floats
from stature.features.measures import LEFT_LIMBS, LIMBS, MEASURE_BONES, RIGHT_LIMBS
from stature.features.symmetry import Symmetry
from stature.gui.people.gait import GaitPanel
from stature.gui.widgets.layouts import column, panel, row
from stature.gui.widgets.player import Player
from stature.gui.widgets.plot_view import PlotView
from stature.gui.workspace import Workspace
from stature.reports.plots.body import draw_measures_in_gallery
from stature.reports.plots.symmetry import (
    draw_exchanges,
    draw_limbs_over_time,
    draw_paired_lengths,
    draw_symmetry_index,
)
from stature.reports.stage import Playback
from stature.skeleton import Bone, Recording
from stature.skeleton.faults import Faults

_PAIRS = list(zip(LIMBS[LEFT_LIMBS], LIMBS[RIGHT_LIMBS], strict=True))


@dataclass(frozen=True)
class WalkAnalysis:
    """What the plots need of a recording, worked out off the window's thread."""

    playback: Playback
    symmetry: Symmetry
    times: Floats

    @classmethod
    def of(cls, recording: Recording) -> Self:
        """The player shows it raw, and the plots mended, on the player's clock."""
        mended = Faults.of(recording).mended
        times = mended.times + mended.start - recording.start
        return cls(Playback(recording), Symmetry.of(mended), times)


class Analysis(QTabWidget):
    def __init__(self, player: Player, workspace: Workspace) -> None:
        super().__init__()
        self._player = player
        self.limbs = PlotView(
            "Bones do not change, so any movement here is the sensor's error. "
            "Hover to light a limb in 3D; click to go to that moment."
        )
        self.lengths = PlotView("Each limb's mean length, and how much it varies between frames.")
        self.index = PlotView(
            "Left minus right, as a percentage of their mean. Zero is symmetric; "
            "a bar takes the colour of the longer side."
        )
        self.exchanges = PlotView(
            "Swapping left and right in any of the eight pairs gives 256 vectors, on which the "
            "papers' networks train. The diamond is the one that was measured."
        )
        self.measures = PlotView(
            "The paper's 25 measures. Those far from zero set this person apart."
        )
        self.gait = GaitPanel(workspace, player)

        symmetry = column(
            (self.lengths, 1), (row(self.index, self.exchanges, spacing=0), 1), spacing=0
        )
        self.addTab(self.limbs, "Limbs")
        self.addTab(panel(symmetry), "Symmetry")
        self.addTab(self.measures, "Measures")
        self.addTab(self.gait, "Gait")

        for plot in (self.limbs, self.lengths, self.index):
            plot.hovered.connect(partial(self._light_row, _PAIRS))
        self.measures.hovered.connect(partial(self._light_row, MEASURE_BONES))
        player.moved.connect(self.limbs.move_cursor)
        self.limbs.clicked.connect(lambda seconds, _: player.seek(seconds))

    def show_study(self, study: WalkAnalysis) -> None:
        symmetry = study.symmetry
        self.limbs.draw(partial(draw_limbs_over_time, times=study.times, symmetry=symmetry))
        self.lengths.draw(partial(draw_paired_lengths, symmetry=symmetry))
        self.index.draw(partial(draw_symmetry_index, symmetry=symmetry))
        self.exchanges.draw(partial(draw_exchanges, symmetry=symmetry))

    def show_measures(self, shown: Floats, own: Floats, everyone: Floats) -> None:
        self.measures.draw(
            partial(draw_measures_in_gallery, shown=shown, own=own, everyone=everyone)
        )

    def _light_row(
        self, rows: Sequence[Collection[Bone]], point: tuple[float, float] | None
    ) -> None:
        at = -1 if point is None else round(point[1])
        self._player.light(rows[at] if 0 <= at < len(rows) else ())
