"""The Present menu, whose keys work on every page."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from stature.gui.workspace import Workspace

if TYPE_CHECKING:
    from stature.gui.audience import AudienceWindow


class PresentMenu(QMenu):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__("&Present", window)
        self._window, self._workspace, self._shown = window, workspace, workspace.presentation
        self.audience: AudienceWindow | None = None
        self.addAction("&Audience view", QKeySequence("F11"), self._toggle_audience)
        self._pause = self.addAction("&Pause", QKeySequence("Ctrl+P"), self._shown.toggle_pause)
        self._large = self.addAction(
            "&Large text",
            QKeySequence("Ctrl+Shift+L"),
            lambda: self._shown.enlarge(not self._shown.is_large),
        )
        self._stranger = self.addAction(
            "Send in the &stranger", QKeySequence("Ctrl+G"), workspace.cast.send_in_stranger
        )
        for action in (self._pause, self._large):
            action.setCheckable(True)
        self._shown.changed.connect(self._show_state)
        workspace.live.status_changed.connect(self._show_state)
        workspace.audience_requested.connect(self._open_audience)
        workspace.closing.connect(self._close_audience)
        self._show_state()

    def _show_state(self) -> None:
        self._pause.setChecked(self._shown.is_paused)
        self._large.setChecked(self._shown.is_large)
        self._stranger.setEnabled(self._workspace.cast.simulator is not None)

    def _toggle_audience(self) -> None:
        if self.audience and self.audience.isVisible():
            self.audience.close()
        else:
            self._open_audience()

    def _open_audience(self) -> None:
        from stature.gui.audience import AudienceWindow

        self.audience = self.audience or AudienceWindow(self._workspace)
        self.audience.open_beside(self._window)

    def _close_audience(self) -> None:
        if self.audience:
            self.audience.close()
            self.audience.deleteLater()
            self.audience = None
