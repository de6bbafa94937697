"""Picking one enrolled person."""

from collections.abc import Sequence

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from stature.gallery import Person, fold_name
from stature.gui.widgets.dialogs import Dialog
from stature.gui.widgets.table import Column, Table
from stature.gui.widgets.text import paragraph


class SearchBox(QLineEdit):
    """Filters a table, and passes the arrow keys on to it."""

    def __init__(self, table: QWidget) -> None:
        super().__init__(placeholderText="Search by name", clearButtonEnabled=True)
        self._table, self._sought = table, ""
        self.textChanged.connect(self._note)

    def admits(self, person: Person) -> bool:
        return self._sought in person.label.casefold()

    def _note(self, text: str) -> None:
        self._sought = fold_name(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QCoreApplication.sendEvent(self._table, event)
        else:
            super().keyPressEvent(event)


def choose_person(
    parent: QWidget, title: str, advice: str, people: Sequence[Person], verb: str
) -> Person | None:
    dialog = Dialog(parent, title)
    table = Table[Person]([Column("Name", lambda person: person.label)], headed=False)
    search = SearchBox(table)
    dialog.lay_out([paragraph(advice), search, table], [verb])
    search.textChanged.connect(
        lambda: table.show_items([each for each in people if search.admits(each)])
    )
    table.current_changed.connect(lambda: dialog.buttons[0].setEnabled(table.current is not None))
    table.doubleClicked.connect(dialog.buttons[0].click)
    table.show_items(people)
    search.setFocus()
    return table.current if dialog.choice() == 0 else None
