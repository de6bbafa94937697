"""A plot in the window."""

from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from stature.errors import FileError
from stature.formats import replacing
from stature.gui.theme import THEME
from stature.gui.widgets.dialogs import Notice, choose_target
from stature.gui.widgets.layouts import column
from stature.gui.widgets.text import tooltip
from stature.reports.plots import Canvas, Drawing


class PlotView(QWidget):
    """Draws only when on show, follows the theme, and saves as a picture from its menu."""

    hovered = Signal(object)
    """The plot's (x, y) under the pointer, or None when the pointer leaves."""
    clicked = Signal(float, float)

    def __init__(self, tip: str = "", *, zoomable: bool = False) -> None:
        super().__init__()
        self.setMinimumSize(150, 110)
        self.setToolTip(tooltip(f"{tip}\nRight-click to save it as a picture.".strip()))
        self._box = column()
        self.setLayout(self._box)
        self._zoomable = zoomable
        self._canvas: Canvas | None = None
        self._drawing: Drawing | None = None
        self._stale = False
        self._cursor_at: float | None = None
        self._cursor = QFrame(self)
        self._cursor.setProperty("role", "cursor")
        self._cursor.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._cursor.hide()
        THEME.changed.connect(self._redraw)

    @property
    def canvas(self) -> Canvas:
        """Made on first use: each costs tens of milliseconds, and most are on hidden tabs."""
        if self._canvas is None:
            self._canvas = canvas = Canvas(THEME.colours, self)
            canvas.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            canvas.view.setAcceptDrops(False)
            canvas.view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
            canvas.item.setMouseEnabled(self._zoomable, self._zoomable)
            canvas.view.scene().sigMouseMoved.connect(self._on_move)
            canvas.view.scene().sigMouseClicked.connect(self._on_click)
            canvas.item.vb.sigTransformChanged.connect(self._place_cursor)
            self._box.addWidget(canvas)
            self._cursor.raise_()
        return self._canvas

    def draw(self, drawing: Drawing) -> None:
        self._drawing = drawing
        if self._canvas is None:
            self._redraw_soon()
        else:
            self._redraw()

    def say(self, message: str) -> None:
        self.draw(lambda canvas: canvas.say(message))

    def move_cursor(self, x: float | None) -> None:
        """Mark a moment with a vertical line."""
        self._cursor_at = x
        self._place_cursor()

    def save_picture(self) -> None:
        if path := choose_target(self, "Save the plot", "plot.png", "PNG (*.png);;JPEG (*.jpg)"):
            try:
                with replacing(path) as draft:
                    if not self.canvas.picture().save(str(draft)):
                        raise FileError(path, "it cannot be written; is it a .png or a .jpg?")
            except FileError as error:
                Notice(self, str(error))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Save as picture…", self.save_picture)
        menu.popup(event.globalPos())

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._redraw_soon()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _redraw_soon(self) -> None:
        """On the next turn, so that a page with several plots appears without a pause."""
        QTimer.singleShot(0, self, self._redraw)

    def _redraw(self) -> None:
        self._stale = not self.isVisible()
        if self._drawing and not self._stale:
            self.canvas.reset(THEME.colours)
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
            self._cursor.show()

    def _point_at(self, position: QPointF) -> tuple[float, float]:
        point = self.canvas.item.vb.mapSceneToView(position)
        return point.x(), point.y()

    def _on_move(self, position: QPointF) -> None:
        self.hovered.emit(self._point_at(position))

    def _on_click(self, click: Any) -> None:
        if click.button() is Qt.MouseButton.LeftButton:
            self.clicked.emit(*self._point_at(click.scenePos()))
