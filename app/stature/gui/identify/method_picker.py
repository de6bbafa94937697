"""Choosing a method on the page that the window mostly opens on."""

from PySide6.QtGui import QFocusEvent

from stature.gui.widgets.controls import Picker
from stature.identifiers import METHODS


class MethodPicker(Picker[str]):
    """It lists the other methods only once it is touched, since that imports them all."""

    def __init__(self, tip: str) -> None:
        super().__init__(tip=tip, letters=30)
        self.ignore_stray_input()

    def choose(self, value: str) -> None:
        if self.count() <= 1:
            self.offer([_entry(value)])
        super().choose(value)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._offer_all()
        super().focusInEvent(event)

    def showPopup(self) -> None:
        self._offer_all()
        super().showPopup()

    def _offer_all(self) -> None:
        if self.count() <= 1:
            self.offer(map(_entry, METHODS))


def _entry(name: str) -> tuple[str, str]:
    return f"{name}: {METHODS[name].title}", name
