"""The Identify page."""

from pathlib import Path

from stature.gui.identify.from_files import FileIdentification
from stature.gui.page import Page
from stature.gui.widgets.layouts import STRETCH, stack
from stature.gui.workspace import Workspace


class IdentifyPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.files = FileIdentification(workspace)
        self._body = stack(self.files, self.nobody_enrolled("account-search-outline"))
        self.lay_out("Identify", self._body, STRETCH)
        self.reload_on(workspace.gallery_changed)

    def reload(self) -> None:
        self._body.setCurrentIndex(0 if self.workspace.overview.recordings else 1)

    def take_files(self, paths: list[Path]) -> bool:
        if self.workspace.overview.recordings:
            self.files.identify(paths)
        return bool(self.workspace.overview.recordings)
