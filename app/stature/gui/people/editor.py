"""A person's name, consent and notes."""

from datetime import date

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from stature.gallery import LONGEST_NAME, Profile, tidy_name
from stature.gui.widgets.controls import DayEdit, check_box
from stature.gui.widgets.dialogs import Dialog
from stature.gui.widgets.layouts import STRETCH, form, row
from stature.gui.widgets.text import label


class PersonEditor(Dialog):
    def __init__(self, parent: QWidget, profile: Profile) -> None:
        super().__init__(parent, f"Edit {profile.person.label}")
        self.name = QLineEdit(profile.person.name, maxLength=LONGEST_NAME)
        self.consented = check_box("Given on", checked=profile.consented_on is not None)
        self._day = DayEdit(profile.consented_on or date.today())
        self._day.setEnabled(self.consented.isChecked())
        self.notes = QPlainTextEdit()
        self.notes.setPlainText(profile.notes)
        self.notes.setTabChangesFocus(True)

        consent = row(self.consented, self._day, STRETCH)
        fields = form(
            [(label("Name"), self.name), (label("Consent"), consent), (label("Notes"), self.notes)]
        )
        self.lay_out([fields], ["Save"])
        self.consented.toggled.connect(self._day.setEnabled)
        self.name.textChanged.connect(
            lambda text: self.buttons[0].setEnabled(bool(tidy_name(text)))
        )
        self.name.setFocus()

    @property
    def consented_on(self) -> date | None:
        return self._day.day if self.consented.isChecked() else None
