"""A strip under a player that shows where the tracker went wrong."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from stature.gui.theme import THEME
from stature.gui.widgets.text import tooltip
from stature.skeleton import Recording
from stature.skeleton.faults import Faults, Mishap, Span

_BAR_PIXELS, _LEGEND_PIXELS, _DOT_PIXELS = 9, 20, 8
_COLOURS = {
    Mishap.DROPPED: "muted",
    Mishap.GUESSED: "caution",
    Mishap.UNSWAPPED: "accent_text",
    Mishap.SPLIT: "bad",
}
_MEANINGS = (
    "Dropped: frames that are missing, or in which the body leapt away. "
    "Guessed: left out because the tracker inferred joints. "
    "Unswapped: left and right were put back. "
    "Split: parted from another body, or joined across a break. "
    "The recording itself is kept as it came. Click to go to a moment."
)


class QualityStrip(QWidget):
    clicked = Signal(float)
    """Seconds into the recording."""

    def __init__(self) -> None:
        super().__init__()
        self.spans: list[Span] = []
        self._seconds = self._cursor = 0.0
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setToolTip(tooltip(_MEANINGS))

    @property
    def mishaps(self) -> list[Mishap]:
        present = {span.mishap for span in self.spans}
        return [mishap for mishap in Mishap if mishap in present]

    def show_recording(self, recording: Recording | None) -> None:
        self.spans = Faults.of(recording).spans() if recording else []
        self._seconds = recording.seconds if recording else 0.0
        self.setAccessibleName(f"Tracking: {', '.join(self.mishaps) or 'no faults'}")
        self.update()

    def move_cursor(self, seconds: float) -> None:
        self._cursor = seconds
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, _BAR_PIXELS + _LEGEND_PIXELS)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(event.position().x() / self.width() * self._seconds)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._seconds:
            return
        colours, scale = THEME.colours, self.width() / self._seconds
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.border))
            painter.drawRoundedRect(QRectF(0, 0, self.width(), _BAR_PIXELS), 2, 2)
            for mishap, start, end in self.spans:
                width = max((end - start) * scale, 3 if mishap is Mishap.SPLIT else 1.5)
                left = min(start * scale, self.width() - width)
                painter.fillRect(QRectF(left, 0, width, _BAR_PIXELS), _colour_of(mishap))
            painter.setPen(QPen(QColor(colours.text), 1.5))
            x = self._cursor * scale
            painter.drawLine(QPointF(x, 0), QPointF(x, _BAR_PIXELS))
            self._paint_legend(painter)

    def _paint_legend(self, painter: QPainter) -> None:
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        line = QRectF(0, _BAR_PIXELS + 2, self.width(), _LEGEND_PIXELS - 2)
        painter.setPen(QColor(THEME.colours.muted))
        if not self.spans:
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, "No tracking faults")
        for mishap in self.mishaps:
            dot = QRectF(line.left(), line.center().y() - _DOT_PIXELS / 2, _DOT_PIXELS, _DOT_PIXELS)
            painter.fillRect(dot, _colour_of(mishap))
            line.setLeft(dot.right() + 4)
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, mishap.capitalize())
            line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(mishap) + 11)


def _colour_of(mishap: Mishap) -> QColor:
    return QColor(getattr(THEME.colours, _COLOURS[mishap]))
