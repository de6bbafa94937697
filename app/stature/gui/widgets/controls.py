"""Buttons and pickers."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Generic, TypeVar

from PySide6.QtCore import QDate, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDateEdit,
    QMenu,
    QPushButton,
    QWidget,
)

from stature.gui.theme import THEME
from stature.gui.widgets.layouts import row
from stature.gui.widgets.text import tooltip, without_mnemonics

T = TypeVar("T")
Action = Callable[[], object]


class Button(QPushButton):
    """A button whose icon follows the theme, and whose tooltip mentions its key."""

    def __init__(
        self,
        text: str = "",
        action: Action | None = None,
        *,
        icon: str = "",
        role: str = "",
        tip: str = "",
        key: str = "",
    ) -> None:
        super().__init__(without_mnemonics(text))
        self.setProperty("role", role or ("" if text else "icon"))
        self.setAccessibleName(text or tip)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(18, 18))
        if key:
            # A button's own shortcut clicks after a delay, so quick keys would act out of order.
            shortcut = QShortcut(QKeySequence(key), self, self.click)
            shortcut.setAutoRepeat(False)
            keys = shortcut.key().toString(QKeySequence.SequenceFormat.NativeText)
            tip = f"{tip or text} ({keys})"
        self.setToolTip(tooltip(tip))
        if action:
            self.clicked.connect(lambda: action())
        self._icon = icon
        if icon:
            self._paint_icon()
            THEME.changed.connect(self._paint_icon)

    def set_icon(self, name: str) -> None:
        self._icon = name
        self._paint_icon()

    def _paint_icon(self) -> None:
        self.setIcon(
            THEME.icon(self._icon, "white" if self.property("role") == "primary" else "muted")
        )


def menu_button(
    text: str, actions: Mapping[str, Action], *, icon: str = "", tip: str = ""
) -> Button:
    button = Button(text, icon=icon, tip=tip)
    menu = QMenu(button)
    for title, action in actions.items():
        menu.addAction(title, action)
    button.setMenu(menu)
    return button


def check_box(text: str, tip: str = "", *, checked: bool = False) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(checked)
    box.setToolTip(tooltip(tip))
    return box


class Picker(QComboBox, Generic[T]):
    """A drop-down list of Python values. `picked` fires for the user's choices alone."""

    picked = Signal()

    def __init__(
        self, options: Iterable[tuple[str, T]] = (), tip: str = "", *, letters: int = 0
    ) -> None:
        super().__init__()
        self._values: list[T] = []
        self._is_guarded = False
        self.setToolTip(tooltip(tip))
        self.setAccessibleName(tip)
        self.setMaxVisibleItems(16)
        if letters:
            # Wide enough for so many letters, however long the longest entry is.
            self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.setMinimumContentsLength(letters)
        self.offer(options)
        self.activated.connect(self.picked)

    def offer(self, options: Iterable[tuple[str, T]]) -> None:
        """Replace the entries, keeping the present choice if it is still among them."""
        chosen = self._values[self.currentIndex() :][:1]
        entries = list(options)
        self._values = [value for _, value in entries]
        self.clear()
        self.addItems([title for title, _ in entries])
        for value in chosen:
            Picker.choose(self, value)

    @property
    def value(self) -> T:
        return self._values[self.currentIndex()]

    def ignore_stray_input(self) -> None:
        """While the list is closed, let no letter or turn of the wheel pick, as picking acts."""
        self._is_guarded = True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_guarded and event.text().isalnum():
            event.ignore()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._is_guarded:
            event.ignore()
        else:
            super().wheelEvent(event)

    def choose(self, value: T) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))


class Switch(QWidget):
    """A few buttons in a row, of which one is down."""

    switched = Signal(int)

    def __init__(self, titles: Iterable[str], role: str = "") -> None:
        super().__init__()
        self.buttons = [Button(title, role=role) for title in titles]
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            self._group.addButton(button, index)
        self.buttons[0].setChecked(True)
        self._group.idClicked.connect(self.switched)
        self.setLayout(row(*self.buttons, spacing=4))

    @property
    def index(self) -> int:
        return self._group.checkedId()

    def switch_to(self, index: int) -> None:
        self.buttons[index].click()


class DayEdit(QDateEdit):
    def __init__(self, day: date) -> None:
        super().__init__(QDate(day.year, day.month, day.day))
        self.setCalendarPopup(True)
        self.setDisplayFormat("yyyy-MM-dd")

    @property
    def day(self) -> date:
        return date(self.date().year(), self.date().month(), self.date().day())
