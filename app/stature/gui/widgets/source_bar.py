"""Choosing, starting and stopping the live source."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QLineEdit, QWidget

from stature.gui.widgets.controls import Button, Picker
from stature.gui.widgets.dialogs import RECORDING_FILES, choose_file, choose_folder
from stature.gui.widgets.layouts import STRETCH, row
from stature.gui.widgets.text import label, tooltip
from stature.gui.workspace import Workspace
from stature.sensors import SOURCES, Argument, SourceKind, SourceSpec

_USUAL_SOURCE = "kinect2" if sys.platform == "win32" else "simulator"


class SourceEntry(NamedTuple):
    """A line of the list. A kind that takes a path has two: for a file, and for a folder."""

    kind: str
    is_folder: bool = False


def _entries() -> Iterator[tuple[str, SourceEntry]]:
    for name, kind in SOURCES.items():
        if kind.argument is Argument.PATH:
            yield f"{kind.title} a file…", SourceEntry(name)
            yield f"{kind.title} a folder…", SourceEntry(name, is_folder=True)
        else:
            yield kind.title, SourceEntry(name)


class SourceBar(QWidget):
    """Picking a source starts it at once, so the stage beside it is its preview."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._live = workspace, workspace.live
        self._shown_spec: SourceSpec | None = None
        self.source = Picker(_entries(), "Where the skeletons come from")
        self.source.ignore_stray_input()
        self.source.choose(SourceEntry(str(QSettings().value("source", _USUAL_SOURCE))))
        self.address = QLineEdit()
        self.address.setFixedWidth(140)
        self._offer_address()
        self.start_button = Button(
            "Start", self._start_or_stop, icon="play", key="Ctrl+L", tip="Start or stop"
        )
        self.state = label(role="chip")
        self.setLayout(row(self.source, self.address, self.start_button, self.state, STRETCH))
        self.source.picked.connect(self._switch)
        self.address.returnPressed.connect(self.start)
        self._live.status_changed.connect(self._show_state)
        self._show_state()

    def start(self) -> None:
        self._show_state()
        if spec := self._spec():
            if not self._workspace.samples:
                QSettings().setValue("source", spec.kind)
                if self._kind.argument is Argument.ADDRESS:
                    QSettings().setValue(f"{spec.kind}_address", spec.argument)
            self._live.start(spec, faces=self._workspace.overview.uses_faces)

    @property
    def _kind(self) -> SourceKind:
        return SOURCES[self.source.value.kind]

    def _offer_address(self) -> None:
        last = QSettings().value(f"{self.source.value.kind}_address", self._kind.example)
        self.address.setText(str(last))
        self.address.setToolTip(tooltip(self._kind.hint))

    def _switch(self) -> None:
        if self._kind.argument is Argument.ADDRESS:  # nothing listens until it is confirmed
            self._offer_address()
            self._live.stop()
            self.address.setFocus()
        else:
            self.start()

    def _spec(self) -> SourceSpec | None:
        """None if the user cancels the choice of a path."""
        entry, start = self.source.value, self._workspace.samples
        if self._kind.argument is Argument.ADDRESS:
            return SourceSpec(
                entry.kind, self.address.text().strip().removeprefix(f"{entry.kind}://")
            )
        if self._kind.argument is not Argument.PATH:
            return SourceSpec(entry.kind)
        if entry.is_folder:
            path = choose_folder(self, "A folder to play", start)
        else:
            path = choose_file(self, "A recording to play", RECORDING_FILES, start)
        return SourceSpec(entry.kind, str(path)) if path else None

    def _start_or_stop(self) -> None:
        if self._live.session:
            self._live.stop()
        else:
            self.start()

    def _show_state(self) -> None:
        spec = self._live.spec
        if spec and spec != self._shown_spec:  # another page may have started it
            self._shown_spec, argument = spec, SOURCES[spec.kind].argument
            is_folder = argument is Argument.PATH and Path(spec.argument).is_dir()
            self.source.choose(SourceEntry(spec.kind, is_folder))
            if argument is Argument.ADDRESS:
                self.address.setText(spec.argument)
        self.address.setVisible(self._kind.argument is Argument.ADDRESS)
        self.state.say(*self._live.status)
        title = "Stop" if self._live.session else "Start"
        if title != self.start_button.text():
            self.start_button.setText(title)
            self.start_button.set_icon("stop" if self._live.session else "play")
