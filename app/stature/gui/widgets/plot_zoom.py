"""Zooming into a plot, and the way back."""

from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, Signal

from stature.reports.plots import Canvas

_MOST_MAGNIFICATION = 200


class PlotZoom(QObject):
    """Keeps the wheel and dragging within what the plot first showed. A double click returns."""

    changed = Signal(bool)
    """Whether only a part of the plot now shows."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._view = canvas.item.vb
        self._whole: Any = None
        canvas.view.viewport().installEventFilter(self)
        self._view.sigRangeChangedManually.connect(self._report)

    def forget(self) -> None:
        """Make way for a new drawing, which has ranges of its own."""
        self._whole = None
        self._view.setLimits(
            xMin=None, xMax=None, yMin=None, yMax=None, minXRange=None, minYRange=None
        )
        self.changed.emit(False)

    def reset(self) -> None:
        if self._whole:
            self._view.setRange(xRange=self._whole[0], yRange=self._whole[1], padding=0)
        self.changed.emit(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.MouseButtonDblClick:
            self.reset()
        elif event.type() in (QEvent.Type.Wheel, QEvent.Type.MouseButtonPress):
            self._confine()
        return False

    def _confine(self) -> None:
        """At the first touch, since automatic ranges are known only once the plot is painted."""
        if self._whole is None:
            self._whole = (left, right), (low, high) = self._view.viewRange()
            self._view.setLimits(
                xMin=left,
                xMax=right,
                yMin=low,
                yMax=high,
                minXRange=(right - left) / _MOST_MAGNIFICATION,
                minYRange=(high - low) / _MOST_MAGNIFICATION,
            )

    def _report(self) -> None:
        if self._whole:
            spans = np.diff(self._view.viewRange()) / np.diff(self._whole)
            self.changed.emit(bool(spans.min() < 0.999))
