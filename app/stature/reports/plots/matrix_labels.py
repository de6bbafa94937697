"""The names around a matrix and the figures in it, as many as its zoom leaves room for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsWidget

from stature.reports.colours import Colours

_LARGEST_FONT, _SMALLEST_FONT = 11, 8
_LARGEST_CELL = 72
_LONGEST_NAME = 170
_GAP, _CAPTION = 5, 18
_BEFORE = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SLANT_DEGREES = 60


@dataclass(frozen=True)
class MatrixText:
    """What to write on a matrix.

    Attributes:
        cell: A cell's text and its colour, from its row and column.
        widest: The longest text that a cell can have.
        x, y: What the columns and the rows are.
    """

    rows: Sequence[str]
    columns: Sequence[str]
    cell: Callable[[int, int], tuple[str, str]]
    widest: str
    x: str = ""
    y: str = ""


class MatrixLabels(QGraphicsWidget):
    """Stands in for a plot's axes, which can neither slant their names nor keep cells square."""

    def __init__(self, plot: Any, font: QFont) -> None:
        super().__init__(plot)
        self._plot, self._font = plot, font
        self._text: MatrixText | None = None
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setZValue(1000)
        plot.setMinimumSize(1, 1)  # or its margins would keep it from shrinking
        plot.geometryChanged.connect(self._arrange)
        plot.vb.sigTransformChanged.connect(self._repaint)

    def write(self, text: MatrixText | None, colours: Colours) -> None:
        self._text, self._colours = text, colours
        self.setVisible(text is not None)
        self._arrange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not (text := self._text):
            return
        view = self._plot.vb
        area, ((left, right), (top, bottom)) = view.geometry(), view.viewRange()
        width, height = area.width() / (right - left), area.height() / (bottom - top)
        if min(width, height) <= 0:
            return
        xs = {at: area.left() + (at - left) * width for at in _within(left, right, text.columns)}
        ys = {at: area.top() + (at - top) * height for at in _within(top, bottom, text.rows)}
        painter.setPen(QColor(self._colours.border))
        painter.drawRect(area)
        self._paint_cells(painter, text, xs, ys, min(width, height))
        painter.setPen(QColor(self._colours.muted))
        self._paint_names(painter, text, xs, ys, min(width, height))
        painter.setFont(self._sized(_LARGEST_FONT))
        below = QPointF(area.center().x(), area.bottom() + self._depth + _CAPTION / 2)
        beside = QPointF(area.left() - self._row_room - _GAP - _CAPTION / 2, area.center().y())
        _write(painter, text.x, below)
        _write(painter, text.y, beside, degrees=90)

    def _paint_cells(
        self,
        painter: QPainter,
        text: MatrixText,
        xs: dict[int, float],
        ys: dict[int, float],
        side: float,
    ) -> None:
        font = self._sized(side * min(0.6, 1.4 / max(len(text.widest), 1)))
        across, down = QFontMetricsF(font).horizontalAdvance(text.widest) / 2, font.pixelSize() / 2
        if 2 * max(across + 1, down) > side:
            return
        inside = self._plot.vb.geometry().adjusted(across, down, -across, -down)
        painter.setFont(font)
        for row, y in ys.items():
            for column, x in xs.items():
                figure, colour = text.cell(row, column)
                if figure and inside.contains(x, y):
                    painter.setPen(QColor(colour))
                    _write(painter, figure, QPointF(x, y))

    def _paint_names(
        self,
        painter: QPainter,
        text: MatrixText,
        xs: dict[int, float],
        ys: dict[int, float],
        side: float,
    ) -> None:
        """Every name if they fit, and else every so many, each with a tick at its own cell."""
        area = self._plot.vb.geometry()
        every = 1 if side >= _SMALLEST_FONT else math.ceil(1.6 * _LARGEST_FONT / side)
        font = self._sized(side * every * 0.9)
        painter.setFont(font)
        measure = QFontMetricsF(font)

        def fitted(name: str, room: float) -> str:
            return measure.elidedText(name, Qt.TextElideMode.ElideMiddle, room + 1)

        for row, y in ys.items():
            if row % every == 0:
                painter.drawLine(QPointF(area.left() - 2, y), QPointF(area.left(), y))
                name = fitted(text.rows[row], self._row_room)
                _write(painter, name, QPointF(area.left() - _GAP, y), ends=True)
        for column, x in xs.items():
            if column % every == 0:
                painter.drawLine(QPointF(x, area.bottom()), QPointF(x, area.bottom() + 2))
                name, below = fitted(text.columns[column], self._column_room), area.bottom() + _GAP
                if self._is_slanted:
                    _write(painter, name, QPointF(x, below), _SLANT_DEGREES, ends=True)
                else:
                    _write(painter, name, QPointF(x, below + _GAP))

    @property
    def _depth(self) -> float:
        """The height of the columns' names."""
        if not self._is_slanted:
            return _CAPTION
        return self._column_room * math.sin(math.radians(_SLANT_DEGREES)) + 2 * _GAP

    def _arrange(self) -> None:
        """Centre the matrix, with margins that make its cells square."""
        if not (text := self._text):
            return
        size = self._plot.size()
        self.setGeometry(QRectF(QPointF(), size))
        self._row_room = min(self._room_for(text.rows), size.width() / 3)
        self._column_room = min(self._room_for(text.columns), size.height() / 4)
        left = max(self._row_room + _GAP + _CAPTION * bool(text.y), self._column_room / 2)
        for is_slanted in (False, True):
            self._is_slanted = is_slanted
            below = self._depth + _CAPTION * bool(text.x)
            width, height = size.width() - left - _GAP, size.height() - below - _GAP
            side = max(min(width / len(text.columns), height / len(text.rows), _LARGEST_CELL), 0.01)
            if self._column_room + _GAP <= side:
                break
        across, down = (width - side * len(text.columns)) / 2, (height - side * len(text.rows)) / 2
        self._plot.layout.setContentsMargins(
            left + across, _GAP + down, _GAP + across, below + down
        )

    def _repaint(self) -> None:
        self.update()

    def _room_for(self, names: Sequence[str]) -> float:
        measure = QFontMetricsF(self._sized(_LARGEST_FONT))
        return min(max(map(measure.horizontalAdvance, names)), _LONGEST_NAME)

    def _sized(self, pixels: float) -> QFont:
        font = QFont(self._font)
        font.setPixelSize(int(min(max(pixels, _SMALLEST_FONT), _LARGEST_FONT)))
        return font


def _within(low: float, high: float, names: Sequence[str]) -> range:
    return range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(names)))


def _write(
    painter: QPainter, text: str, at: QPointF, degrees: float = 0, *, ends: bool = False
) -> None:
    """Plain text that is centred on a point or ends at it, turned anticlockwise."""
    painter.save()
    painter.translate(at)
    painter.rotate(-degrees)
    box = QRectF(-400 if ends else -200, -10, 400, 20)
    painter.drawText(box, _BEFORE if ends else Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
