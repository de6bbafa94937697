"""What a page shows when it has nothing yet."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from stature.gui.theme import THEME
from stature.gui.widgets.layouts import STRETCH, column, row
from stature.gui.widgets.text import label, paragraph


class EmptyState(QFrame):
    """Says what is missing, and offers what to do next."""

    def __init__(
        self, icon: str, title: str, advice: str, *buttons: QWidget, drop: bool = False
    ) -> None:
        super().__init__()
        self.setProperty("role", "drop" if drop else "")
        self._icon, self._picture = icon, QLabel()
        self.title, self.advice = label(title, "heading"), paragraph(advice)
        self.advice.setFixedWidth(400)
        for each in (self._picture, self.title, self.advice):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        centred = row(STRETCH, self.advice, STRETCH), 6, row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, self._picture, self.title, *centred, STRETCH, margins=16))
        self._paint_icon()
        THEME.changed.connect(self._paint_icon)

    def _paint_icon(self) -> None:
        self._picture.setPixmap(THEME.icon(self._icon, "faint").pixmap(52))
