"""The Enrol page."""

from pathlib import Path

from stature.gui.enrol.from_files import FileEnrolment
from stature.gui.page import Page
from stature.gui.widgets.layouts import STRETCH
from stature.gui.workspace import Workspace


class EnrolPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.files = FileEnrolment(workspace)
        self.lay_out("Enrol", self.files, STRETCH)

    def take_files(self, paths: list[Path]) -> bool:
        self.files.add(paths)
        return True
