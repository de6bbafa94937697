"""Choosing among tags, and editing a recording's."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QWidget

from stature.errors import StatureError
from stature.gui.widgets.controls import Button, check_box
from stature.gui.widgets.dialogs import Dialog
from stature.gui.widgets.text import paragraph, without_mnemonics
from stature.tags import Tags, parse_tags, show_filter, show_tags
from stature.words import sentence, shorten

_MOST_VALUES = 60


class TagPicker(Button):
    """A menu in which values of tags are ticked. It hides while there are none."""

    picked = Signal()

    def __init__(self, unset: str, tip: str) -> None:
        super().__init__(unset, icon="tag-outline", tip=tip)
        self.wanted: dict[str, list[str]] = {}
        self._unset, self._offered = unset, dict[str, Sequence[str]]()
        self._menu = QMenu(self)
        self.setMenu(self._menu)
        self.hide()

    def offer(self, values: Mapping[str, Sequence[str]]) -> None:
        """Keep what is ticked, as far as it is still offered."""
        if values != self._offered:
            self._offered = dict(values)
            kept = {
                key: [v for v in own if v in values.get(key, ())]
                for key, own in self.wanted.items()
            }
            self._show(kept)

    def tick(self, key: str, value: str) -> None:
        self._show({**self.wanted, key: sorted({*self.wanted.get(key, ())} ^ {value})})
        self.picked.emit()

    def _clear(self) -> None:
        self._show({})
        self.picked.emit()

    def _show(self, wanted: Mapping[str, list[str]]) -> None:
        self.wanted = {key: values for key, values in wanted.items() if values}
        self.setText(without_mnemonics(shorten(show_filter(self.wanted), 24) or self._unset))
        self.setVisible(bool(self._offered))
        for action in self._menu.actions():
            self._menu.removeAction(action)
            action.deleteLater()
        self._menu.addAction(self._unset, self._clear)
        for key, values in self._offered.items():
            self._menu.addSeparator()
            for value in values[:_MOST_VALUES]:
                title = without_mnemonics(f"{key} = {value}")
                action = self._menu.addAction(title, partial(self.tick, key, value))
                action.setCheckable(True)
                action.setChecked(value in self.wanted.get(key, ()))


class TagEditor(Dialog):
    def __init__(self, parent: QWidget, name: str, tags: Tags) -> None:
        super().__init__(parent, f"Tags of {name}")
        self._before = tags
        self.text = QPlainTextEdit(show_tags(tags, "\n"))
        self.text.setPlaceholderText("view=front\ncaptured=2027-01-31 14:05")
        self.text.setFixedHeight(130)
        self.problem = paragraph()
        self.for_all = check_box("Make the same changes to all of their recordings")
        advice = paragraph("One KEY=VALUE on each line. The tag captured holds the capture time.")
        self.lay_out([advice, self.text, self.problem, self.for_all], ["Save"])
        self.text.textChanged.connect(self._check)
        self._check()

    @property
    def changes(self) -> dict[str, str]:
        """With an empty value for each tag that was taken away."""
        after = dict.fromkeys(self._before, "") | parse_tags(self.text.toPlainText())
        return {key: value for key, value in after.items() if self._before.get(key) != value}

    def _check(self) -> None:
        problem = ""
        try:
            parse_tags(self.text.toPlainText())
        except StatureError as error:
            problem = sentence(error)
        self.problem.say(problem, "bad")
        self.buttons[0].setEnabled(not problem)
