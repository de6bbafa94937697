"""The stage alone, large enough to read from across a room."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from stature.gui.live_link import LiveLink
from stature.gui.theme import THEME
from stature.gui.widgets.live_stage import LiveStage

_HINT_MILLISECONDS = 2500
_TAG_SHARE = 1 / 20
"""Of the screen's height."""


class AudienceWindow(LiveStage):
    """A window of its own, so it can stay on a second screen while the operator goes on."""

    def __init__(self, live: LiveLink) -> None:
        super().__init__(live, plain=True)
        self.setWindowTitle("Stature: audience")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        THEME.dress(self)
        self.setToolTip("Esc closes this. Double-click to leave or enter full screen.")

    def open_beside(self, operator: QWidget) -> None:
        """Fill another screen than the operator's, if there is one."""
        own = operator.screen()
        screen = next((each for each in own.virtualSiblings() if each is not own), own)
        self.setScreen(screen)
        self.setGeometry(screen.availableGeometry().adjusted(80, 80, -80, -80))
        self.showFullScreen()
        self.announce("Esc leaves this view")
        QTimer.singleShot(_HINT_MILLISECONDS, self, lambda: self.announce(""))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.painter.tag_pixels = max(round(self.height() * _TAG_SHARE), 15)
        self.caption.setStyleSheet(f"font-size: {max(self.painter.tag_pixels // 2, 13)}px")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_F11):
            self.close()
