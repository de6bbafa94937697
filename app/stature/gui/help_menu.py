"""The Help menu."""

from importlib.metadata import version

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from stature.gallery import Location
from stature.gui.widgets.dialogs import Dialog, Notice
from stature.gui.widgets.layouts import form
from stature.gui.widgets.text import label
from stature.log import log_path

_KEYS = {
    "Ctrl+1 to Ctrl+5": "Go to a page",
    "Ctrl+D": "Light or dark theme",
    "Ctrl+Enter": "The main step on Enrol, or Compare",
    "Ctrl+L": "Start or stop the live source",
    "F11": "Audience view; Esc leaves it",
    "Ctrl+P, W": "Pause the live stage; show why",
    "Ctrl+Shift+L, Ctrl+G": "Large text; send in the simulated stranger",
    "Ctrl+I": "Choose files to identify",
    "Space, ←, →": "Pause or step a recording, after clicking it",
    "Ctrl+F, F2, Del": "Search for, edit or erase a person",
    "Ctrl+T": "Train the method on show",
    "C, E, S": "Review: confirm, correct, or mark as a stranger",
    "1 to 5": "Review: it was that candidate",
    "U, A, Del": "Review: undo, add the probe to a person, or delete",
}


class HelpMenu(QMenu):
    def __init__(self, parent: QWidget, gallery: Location) -> None:
        super().__init__("&Help", parent)
        self._gallery = gallery
        self.addAction(
            "&Keyboard shortcuts", QKeySequence.StandardKey.HelpContents, self._show_keys
        )
        self.addAction("&Doctor…", self._show_doctor)
        self.addAction("&About Stature", self._show_about)

    def _show_keys(self) -> None:
        dialog = Dialog(self.parentWidget(), "Keyboard shortcuts")
        keys = form((label(keys), label(meaning, "muted")) for keys, meaning in _KEYS.items())
        keys.setHorizontalSpacing(24)
        dialog.lay_out([keys], [], cancel="Close")
        dialog.choice()

    def _show_doctor(self) -> None:
        from stature.gui.doctor_dialog import DoctorDialog

        DoctorDialog(self.parentWidget(), self._gallery).choice()

    def _show_about(self) -> None:
        text = (
            "Enrols people from Kinect skeleton recordings and recognises them. "
            "It sends nothing anywhere but to its gallery. "
            f"This one is {self._gallery}, and errors are logged to {log_path()}."
        )
        Notice(self.parentWidget(), text, f"Stature {version('stature')}")
