"""A plot as a file: pixels, or lines and text that scale."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRectF, QSizeF
from PySide6.QtGui import QColor, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from stature.errors import FileError
from stature.formats import replacing
from stature.reports.plots.canvas import Canvas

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
            _paint(canvas, _svg(canvas, buffer))
        case ".pdf":
            _paint(canvas, _pdf(canvas, buffer))
        case ".png" | ".jpg" | ".jpeg" as suffix:
            canvas.picture().save(buffer, suffix[1:])  # type: ignore[call-overload]
        case _:
            raise FileError(path, "a plot is saved as .png, .svg, .pdf or .jpg")
    with replacing(path) as draft:
        draft.write_bytes(buffer.data().data())


def _svg(canvas: Canvas, buffer: QBuffer) -> QSvgGenerator:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    svg.setOutputDevice(buffer)
    svg.setResolution(canvas.logicalDpiX())
    svg.setSize(canvas.size())
    svg.setViewBox(canvas.rect())
    svg.setTitle("")
    svg.setDescription("")
    return svg


def _pdf(canvas: Canvas, buffer: QBuffer) -> QPdfWriter:
    pdf = QPdfWriter(buffer)
    pdf.setCreator("Stature")
    pdf.setResolution(canvas.logicalDpiX())
    size = QSizeF(canvas.size()) * (_POINTS_PER_INCH / canvas.logicalDpiX())
    pdf.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    return pdf


def _paint(canvas: Canvas, device: QPaintDevice) -> None:
    view = canvas.view
    # Outside export mode, pyqtgraph stamps dots from a bitmap.
    marks = [each for each in view.scene().items() if hasattr(each, "setExportMode")]
    for mark in marks:
        mark.setExportMode(True, {"antialias": True})
    try:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(canvas.rect(), QColor(canvas.colours.card))
            QGraphicsView.render(view, painter, QRectF(view.geometry()), view.viewport().rect())
            for text in (canvas.title, canvas.legend):
                if text.isVisibleTo(canvas):
                    painter.save()
                    painter.translate(text.pos())
                    text.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
                    painter.restore()
    finally:
        for mark in marks:
            mark.setExportMode(False)
