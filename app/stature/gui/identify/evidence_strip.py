"""A visit's evidence over time, light enough to repaint many times a second."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from stature.gui.theme import THEME
from stature.gui.widgets.text import tooltip
from stature.reports.colours import translucent

_SHORTEST_SPAN_SECONDS = 8.0


class EvidenceStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.history: Sequence[tuple[float, float]] = ()
        self.setMinimumHeight(70)
        self.setToolTip(tooltip("How strongly the visit so far points to its leading candidate."))

    def show_history(self, history: Sequence[tuple[float, float]]) -> None:
        """Seconds into the visit, and by how much the log odds then passed the threshold."""
        if history != self.history:
            self.history = history
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 120)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = THEME.colours, QRectF(self.rect())
        middle = area.center().y()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(area.adjusted(0, 0, 0, -middle), translucent(colours.good, 0.1))
            painter.setPen(QPen(QColor(colours.faint), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(0, middle), QPointF(area.right(), middle))
            painter.setPen(QColor(colours.muted))
            inner, right = area.adjusted(6, 3, -6, -3), Qt.AlignmentFlag.AlignRight
            painter.drawText(inner, right | Qt.AlignmentFlag.AlignTop, "Enough for a name")
            if not self.history:
                return
            painter.drawText(
                inner, right | Qt.AlignmentFlag.AlignBottom, f"{self.history[-1][0]:.0f} s in view"
            )
            start = self.history[0][0]
            span = max(self.history[-1][0] - start, _SHORTEST_SPAN_SECONDS)
            reach = max(1.0, *(abs(margin) for _, margin in self.history))
            points = [
                QPointF(
                    inner.left() + (seconds - start) / span * inner.width(),
                    middle - margin / reach * (middle - 20),
                )
                for seconds, margin in self.history
            ]
            colour = QColor(colours.good if self.history[-1][1] >= 0 else colours.caution)
            painter.setPen(QPen(colour, 2))
            painter.drawPolyline(points)
            painter.setBrush(colour)
            painter.drawEllipse(points[-1], 2.5, 2.5)
