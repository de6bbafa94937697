"""The Identify page."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent

from stature.gui.identify.from_files import FileIdentification
from stature.gui.identify.method_picker import MethodPicker
from stature.gui.page import Page
from stature.gui.widgets.controls import Button, Switch, check_box
from stature.gui.widgets.layouts import STRETCH, stack
from stature.gui.widgets.text import label
from stature.gui.workspace import Workspace

if TYPE_CHECKING:
    from stature.gui.identify.from_sensor import LiveIdentification

_LIVE, _FILES = range(2)


class IdentifyPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.files = FileIdentification(workspace)
        self.view = Switch(["Live", "From files"])
        self.method = MethodPicker("The method to use on this page, until the window is closed")
        self.activate_button = Button(
            "Make it the default",
            lambda: workspace.prefer(method=self.method.value),
            tip="Make this the gallery's active method, in the window and on the command line",
        )
        self.closed_set = check_box(
            "Everyone here is enrolled",
            "Name the method's first candidate with no check for strangers, as the papers do. "
            "A stranger then gets a name too. It ends when you leave this page.",
        )
        self._active = workspace.overview.preferences.method
        self.method.choose(self._active)
        self._nobody = self.nobody_enrolled("account-search-outline")
        self._body = stack(self.files, self._nobody)
        self.lay_out(
            "Identify",
            self._body,
            self.view,
            12,
            self.closed_set,
            STRETCH,
            self.activate_button,
            label("Method", "muted"),
            self.method,
        )

        self.view.switched.connect(self.reload)
        self.closed_set.toggled.connect(self._assume_enrolled)
        self.closed_set.clicked.connect(self.files.ask_again)
        self.method.picked.connect(self._change_method)
        self.reload_on(workspace.gallery_changed, workspace.preferences_changed)
        self.view.switch_to(_LIVE if workspace.has_used_sensor else _FILES)

    @cached_property
    def live(self) -> "LiveIdentification":
        """Built when it is first shown, as the window mostly opens on this page."""
        from stature.gui.identify.from_sensor import LiveIdentification

        live = LiveIdentification(self.workspace)
        self._body.addWidget(live)
        return live

    def reload(self) -> None:
        overview = self.workspace.overview
        if not overview.recordings:
            self._body.setCurrentWidget(self._nobody)
        else:
            self._body.setCurrentWidget(self.live if self.view.index == _LIVE else self.files)
        if overview.preferences.method != self._active:
            self._active = overview.preferences.method
            self.method.choose(self._active)
        self._use_chosen_method()

    def take_files(self, paths: list[Path]) -> bool:
        if self.workspace.overview.recordings:
            self.view.switch_to(_FILES)
            self.files.identify(paths)
        return bool(self.workspace.overview.recordings)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # another page is shown, whose checks must be real
            self.closed_set.setChecked(False)

    def _assume_enrolled(self, closed_set: bool) -> None:
        self.files.closed_set = closed_set
        self.workspace.live.assume_enrolled(closed_set)

    def _change_method(self) -> None:
        self._use_chosen_method()
        self.files.ask_again()

    def _use_chosen_method(self) -> None:
        on_trial = None if self.method.value == self._active else self.method.value
        self.files.method = on_trial
        self.workspace.live.use_method(on_trial)
        self.activate_button.setVisible(on_trial is not None)
