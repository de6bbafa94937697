"""Choosing, starting and stopping the live source."""

import sys
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QLineEdit, QWidget

from stature.gui.widgets.controls import Button, Picker
from stature.gui.widgets.dialogs import RECORDING_FILES, choose_file, choose_folder
from stature.gui.widgets.layouts import STRETCH, row
from stature.gui.widgets.text import label, tooltip
from stature.gui.workspace import Workspace

_OSC, _FILE, _FOLDER = "osc", "replay a file", "replay a folder"
_SOURCES = {
    "Kinect v2": "kinect2",
    "Azure Kinect": "azure",
    "OSC bridge": _OSC,
    "Replay a file…": _FILE,
    "Replay a folder…": _FOLDER,
    "Simulator": "simulator",
}
_USUAL_SOURCE = "kinect2" if sys.platform == "win32" else "simulator"
_USUAL_ADDRESS = "127.0.0.1:12345"


class SourceBar(QWidget):
    """Picking a source starts it at once, so the stage beside it is its preview."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._live = workspace, workspace.live
        self._shown_spec = ""
        self.source = Picker(_SOURCES.items(), "Where the skeletons come from")
        self.source.ignore_stray_input()
        self.source.choose(str(QSettings().value("source", _USUAL_SOURCE)))
        self.address = QLineEdit(str(QSettings().value("osc_address", _USUAL_ADDRESS)))
        self.address.setFixedWidth(140)
        self.address.setToolTip(
            tooltip("Where to listen. KinectV2-OSC sends to port 12345, OSCeleton to 7110.")
        )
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
                QSettings().setValue("source", self.source.value)
                QSettings().setValue("osc_address", self.address.text())
            self._live.start(spec, faces=self._workspace.overview.uses_faces)

    def _switch(self) -> None:
        if self.source.value == _OSC:  # nothing listens until the address is settled
            self._live.stop()
            self.address.setFocus()
        else:
            self.start()

    def _spec(self) -> str | None:
        kind, start = self.source.value, self._workspace.samples
        if kind == _OSC:
            return f"osc://{self.address.text().strip().removeprefix('osc://')}"
        if kind == _FILE:
            path = choose_file(self, "A recording to replay", RECORDING_FILES, start)
        elif kind == _FOLDER:
            path = choose_folder(self, "A folder to replay", start)
        else:
            return kind
        return f"replay:{path}" if path else None

    def _start_or_stop(self) -> None:
        if self._live.session:
            self._live.stop()
        else:
            self.start()

    def _show_state(self) -> None:
        if self._live.spec != self._shown_spec:  # another page may have started it
            self._shown_spec = self._live.spec
            kind, _, rest = self._live.spec.partition(":")
            self.source.choose(
                (_FOLDER if Path(rest).is_dir() else _FILE) if kind == "replay" else kind
            )
            if kind == _OSC:
                self.address.setText(rest.removeprefix("//"))
        self.address.setVisible(self.source.value == _OSC)
        self.state.say(*self._live.status)
        title = "Stop" if self._live.session else "Start"
        if title != self.start_button.text():
            self.start_button.setText(title)
            self.start_button.set_icon("stop" if self._live.session else "play")
