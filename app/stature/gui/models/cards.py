"""A card for each method."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy

from stature.gallery import ModelState, ModelStatus, overall_state
from stature.gui.widgets.layouts import STRETCH, column, row
from stature.gui.widgets.text import label, paragraph
from stature.identifiers import Identifier
from stature.identifiers.settings import changed_settings, show_settings

STATE_TONES = {
    ModelState.READY: "good",
    ModelState.OUT_OF_DATE: "caution",
    ModelState.UNAVAILABLE: "bad",
}


class MethodCard(QPushButton):
    def __init__(self, identifier: Identifier) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setAccessibleName(identifier.title)
        self.state, self.active = label(role="chip"), label(role="chip")
        self._settings = paragraph()
        top = row(label(identifier.title, "heading"), STRETCH, self.active, self.state, spacing=4)
        self._box = column(
            top, paragraph(identifier.summary), self._settings, spacing=4, margins=12
        )
        self.setLayout(self._box)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        for part in self.findChildren(type(self.state)):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_statuses(self, statuses: Sequence[ModelStatus], *, active: bool) -> None:
        state = overall_state(statuses)
        self.state.say(state.capitalize(), STATE_TONES.get(state, ""))
        self.active.say("Active" if active else "", "accent")
        if statuses:
            identifier = statuses[0].recipe.identifier
            settings = show_settings(changed_settings(identifier)) or "default settings"
            self._settings.say(f"{identifier.name}  ·  {settings}", "accent")

    def sizeHint(self) -> QSize:
        return self._box.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._box.minimumSize()
