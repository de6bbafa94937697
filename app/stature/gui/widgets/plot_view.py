"""A plot in the window."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QCursor, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolTip, QWidget

from stature.errors import FileError
from stature.gui.theme import THEME
from stature.gui.widgets.controls import Button
from stature.gui.widgets.dialogs import Notice, choose_target
from stature.gui.widgets.layouts import column
from stature.gui.widgets.plot_zoom import PlotZoom
from stature.gui.widgets.text import tooltip
from stature.reports.plots import Canvas, Drawing

_FORMATS = {"png": "PNG (*.png);;JPEG (*.jpg)", "svg": "SVG (*.svg)", "pdf": "PDF (*.pdf)"}
_HANDLING = "Scroll to zoom, and drag to move. Right-click to save it."


class PlotView(QWidget):
    """Draws only when on show, follows the theme, zooms, and saves from its menu."""

    hovered = Signal(object)
    """The plot's (x, y) under the pointer, or None when the pointer leaves."""
    clicked = Signal(float, float)

    def __init__(self, tip: str = "") -> None:
        super().__init__()
        self.setMinimumSize(150, 110)
        self.setToolTip(tooltip(f"{tip}\n{_HANDLING}".strip()))
        self._box = column()
        self.setLayout(self._box)
        self._tip = self.toolTip()
        self._canvas: Canvas | None = None
        self._drawing: Drawing | None = None
        self._stale = False
        self._cursor_at: float | None = None
        self._cursor = QFrame(self)
        self._cursor.setProperty("role", "cursor")
        self._cursor.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._cursor.hide()
        self.reset_button = Button("Reset zoom", tip="Or double-click the plot")
        self.reset_button.setParent(self)
        self.reset_button.hide()
        THEME.changed.connect(self._redraw)

    @property
    def canvas(self) -> Canvas:
        """Made on first use: each costs tens of milliseconds, and most are on hidden tabs."""
        if self._canvas is None:
            self._canvas = canvas = Canvas(THEME.colours, self)
            canvas.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            canvas.view.setAcceptDrops(False)
            canvas.view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
            self._zoom = PlotZoom(canvas)
            self._zoom.changed.connect(self._offer_reset)
            self.reset_button.clicked.connect(self._zoom.reset)
            canvas.view.scene().sigMouseMoved.connect(self._on_move)
            canvas.view.scene().sigMouseClicked.connect(self._on_click)
            canvas.item.vb.sigTransformChanged.connect(self._place_cursor)
            self._box.addWidget(canvas)
            self._cursor.raise_()
            self.reset_button.raise_()
        return self._canvas

    def draw(self, drawing: Drawing) -> None:
        self._drawing = drawing
        if self._canvas is None:
            self._redraw_soon()
        else:
            self._redraw()

    def clear(self) -> None:
        """At once, even while it is hidden, as it may name someone who has been erased."""
        self._drawing = None
        if self._canvas is not None:
            self._canvas.reset(THEME.colours)
            self._canvas.title.clear()
            self._canvas.legend.clear()

    def say(self, message: str) -> None:
        self.draw(lambda canvas: canvas.say(message))

    def move_cursor(self, x: float | None) -> None:
        """Mark a moment with a vertical line."""
        self._cursor_at = x
        self._place_cursor()

    def save_picture(self, kind: str = "png") -> None:
        from stature.reports.plots.saving import save_canvas

        if path := choose_target(self, "Save the plot", f"plot.{kind}", _FORMATS[kind]):
            try:
                save_canvas(self.canvas, path)
            except FileError as error:
                Notice(self, str(error))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for kind in _FORMATS:
            menu.addAction(f"Save as {kind.upper()}…", partial(self.save_picture, kind))
        menu.popup(event.globalPos())

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._redraw_soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_reset(not self.reset_button.isHidden())

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _offer_reset(self, is_zoomed: bool) -> None:
        if is_zoomed:
            self.reset_button.adjustSize()
            self.reset_button.move(self.width() - self.reset_button.width() - 4, 4)
        self.reset_button.setVisible(is_zoomed)

    def _redraw_soon(self) -> None:
        """On the next turn, so that a page with several plots appears without a pause."""
        QTimer.singleShot(0, self, self._redraw)

    def _redraw(self) -> None:
        self._stale = not self.isVisible()
        if self._drawing and not self._stale:
            self.canvas.reset(THEME.colours)
            self._zoom.forget()
            self._drawing(self.canvas)
            self._place_cursor()

    def _place_cursor(self) -> None:
        if self._cursor_at is None or self._canvas is None:
            self._cursor.hide()
        elif self.isVisible():
            view = self._canvas.item.vb
            x, area = view.mapViewToScene(QPointF(self._cursor_at, 0)).x(), view.sceneBoundingRect()
            self._cursor.setGeometry(round(x) - 1, round(area.top()), 2, round(area.height()))
            self._cursor.move(self._canvas.view.mapTo(self, self._cursor.pos()))
            self._cursor.setVisible(area.left() <= x <= area.right())

    def _point_at(self, position: QPointF) -> tuple[float, float] | None:
        """None beside the plot, where a zoomed one has parts that do not show."""
        view = self.canvas.item.vb
        point, area = view.mapSceneToView(position), view.sceneBoundingRect()
        # A row's name, on the left, stands for its row.
        area.setLeft(area.left() if self.canvas.hint else 0)
        return (point.x(), point.y()) if area.contains(position) else None

    def _on_move(self, position: QPointF) -> None:
        point = self._point_at(position)
        self.hovered.emit(point)
        if self.canvas.hint:
            hint = tooltip(self.canvas.hint(*point)) if point else ""
            self.setToolTip(hint or self._tip)
            QToolTip.showText(QCursor.pos(), hint, self)

    def _on_click(self, click: Any) -> None:
        if click.button() is Qt.MouseButton.LeftButton and (
            point := self._point_at(click.scenePos())
        ):
            self.clicked.emit(*point)
