"""The column of pages at the window's left."""

from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QButtonGroup, QFrame, QLabel

from stature.gui.widgets.controls import Button
from stature.gui.widgets.layouts import STRETCH, column, row
from stature.gui.widgets.text import label
from stature_resources import FOLDER

_PAGE_ICONS = {
    "Identify": "account-search-outline",
    "Enrol": "account-plus-outline",
    "People": "account-multiple-outline",
    "Models": "chart-line",
    "Review": "clipboard-check-outline",
}


class Sidebar(QFrame):
    page_chosen = Signal(str)
    theme_toggled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(148)
        logo = QLabel()
        logo.setPixmap(
            QIcon(str(FOLDER / "icon.svg")).pixmap(QSize(28, 28), self.devicePixelRatio())
        )
        self.buttons = {
            name: Button(
                f" {name}",
                partial(self.page_chosen.emit, name),
                icon=icon,
                tip=name,
                key=f"Ctrl+{number}",
            )
            for number, (name, icon) in enumerate(_PAGE_ICONS.items(), 1)
        }
        group = QButtonGroup(self)
        for button in self.buttons.values():
            button.setCheckable(True)
            group.addButton(button)
        self.theme_button = Button(
            " Theme",
            self.theme_toggled.emit,
            icon="theme-light-dark",
            tip="Light or dark",
            key="Ctrl+D",
        )
        brand = row(logo, label("Stature", "heading"), STRETCH, margins=(8, 6, 0, 12))
        self.setLayout(
            column(brand, *self.buttons.values(), STRETCH, self.theme_button, spacing=3, margins=8)
        )
