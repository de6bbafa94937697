"""The Identify page."""

from pathlib import Path

from stature.gui.identify.from_files import FileIdentification
from stature.gui.identify.from_sensor import LiveIdentification
from stature.gui.page import Page
from stature.gui.widgets.controls import Picker, Switch
from stature.gui.widgets.layouts import STRETCH, stack
from stature.gui.widgets.text import label
from stature.gui.workspace import Workspace
from stature.identifiers import METHODS

_LIVE, _FILES, _EMPTY = range(3)


class IdentifyPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.live, self.files = LiveIdentification(workspace), FileIdentification(workspace)
        self.view = Switch(["Live", "From files"])
        self.method = Picker(
            [(f"{name}: {each.title}", name) for name, each in METHODS.items()],
            "The gallery's active method",
        )
        self._body = stack(self.live, self.files, self.nobody_enrolled("account-search-outline"))
        self.lay_out(
            "Identify", self._body, self.view, STRETCH, label("Method", "muted"), self.method
        )

        self.view.switched.connect(self.reload)
        self.method.picked.connect(self._change_method)
        self.reload_on(workspace.gallery_changed, workspace.preferences_changed)
        self.view.switch_to(_LIVE if workspace.has_used_sensor else _FILES)

    def reload(self) -> None:
        overview = self.workspace.overview
        self._body.setCurrentIndex(self.view.index if overview.recordings else _EMPTY)
        self.method.choose(overview.preferences.method)

    def take_files(self, paths: list[Path]) -> bool:
        if self.workspace.overview.recordings:
            self.view.switch_to(_FILES)
            self.files.identify(paths)
        return bool(self.workspace.overview.recordings)

    def _change_method(self) -> None:
        self.workspace.prefer(self.files.ask_again, method=self.method.value)
