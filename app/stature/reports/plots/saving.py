"""A plot as a file: pixels, or lines and text that scale."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRectF, QSizeF
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QGraphicsItem, QWidget

from stature.errors import FileError
from stature.formats import replacing
from stature.reports.plots.canvas import Canvas
from stature.reports.plots.svg import Layer, layered_svg

_POINTS_PER_INCH = 72


def save_canvas(canvas: Canvas, path: Path) -> None:
    """Save what the canvas shows, in the format that the path's suffix names.

    Raises:
        FileError: If that is no such format, or the file cannot be written.
    """
    # Qt's writers do not report a failed write, so they write to memory.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    match path.suffix.lower():
        case ".svg":
            buffer.write(layered_svg(_layers(canvas), canvas.size(), canvas.logicalDpiX()))
        case ".pdf":
            pdf = _pdf(canvas, buffer)
            with QPainter(pdf) as painter:
                for paint, _ in _layers(canvas):
                    paint(painter)
        case ".png" | ".jpg" | ".jpeg" as suffix:
            canvas.picture().save(buffer, suffix[1:])  # type: ignore[call-overload]
        case _:
            raise FileError(path, "a plot is saved as .png, .svg, .pdf or .jpg")
    with replacing(path) as draft:
        draft.write_bytes(buffer.data().data())


def _pdf(canvas: Canvas, buffer: QBuffer) -> QPdfWriter:
    pdf = QPdfWriter(buffer)
    pdf.setCreator("Stature")
    pdf.setResolution(canvas.logicalDpiX())
    size = QSizeF(canvas.size()) * (_POINTS_PER_INCH / canvas.logicalDpiX())
    pdf.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    return pdf


def _layers(canvas: Canvas) -> list[Layer]:
    """The axes, the marks that must stay within them, and the text on top."""
    canvas.view.scene().prepareForPaint()
    marks = canvas.item.vb

    def ground(painter: QPainter) -> None:
        painter.fillRect(canvas.rect(), QColor(canvas.colours.card))
        _paint_parts(canvas, lambda part: part.zValue() < marks.zValue(), painter)

    def text(painter: QPainter) -> None:
        _paint_parts(canvas, lambda part: part.zValue() > marks.zValue(), painter)
        for label in (canvas.title, canvas.legend):
            if label.isVisibleTo(canvas):
                painter.save()
                painter.translate(label.pos())
                label.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
                painter.restore()

    area = marks.sceneBoundingRect().translated(canvas.view.pos())
    return [
        (ground, None),
        (partial(_paint_parts, canvas, lambda part: part is marks), area),
        (text, None),
    ]


def _paint_parts(
    canvas: Canvas, is_wanted: Callable[[QGraphicsItem], bool], painter: QPainter
) -> None:
    view, scene = canvas.view, canvas.view.scene()
    unwanted = [part for part in canvas.item.childItems() if not is_wanted(part)]
    # Outside export mode, pyqtgraph stamps dots from a bitmap.
    marks = [each for each in scene.items() if hasattr(each, "setExportMode")]
    for part in unwanted:
        part.setOpacity(0)  # hiding it would move the others
    for mark in marks:
        mark.setExportMode(True, {"antialias": True})
    try:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scene.render(painter, QRectF(view.geometry()), QRectF(view.rect()))
    finally:
        for part in unwanted:
            part.setOpacity(1)
        for mark in marks:
            mark.setExportMode(False)
