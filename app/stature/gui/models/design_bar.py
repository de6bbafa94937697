"""Choosing what a comparison enrols and what it tests."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from stature.evaluation.design import Design
from stature.formats.labelling import Labeller
from stature.gui.widgets.controls import Picker
from stature.gui.widgets.dialogs import choose_folder
from stature.gui.widgets.layouts import STRETCH, panel, row
from stature.gui.widgets.tags import TagPicker
from stature.gui.widgets.text import label, tooltip
from stature.tags import tidy_key
from stature.words import shorten

HELD_OUT, BY_TAGS, PROBES = "held out", "by tags", "probes"
"""The ways to split, besides leaving out each value of a tag, which is a tuple of its key."""


class DesignBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.probes: Path | None = None
        self._keys: Sequence[str] = ()
        self.protocol = Picker[str | tuple[str]](tip="What is enrolled, and what is tested")
        self.enroll_on = TagPicker("All the others", "The recordings to enrol")
        self.test_on = TagPicker("All the others", "The recordings to test")
        self.pattern = QLineEdit(placeholderText="Tags from names: {gait}_*")
        self.pattern.setToolTip(tooltip("Each field becomes a tag, and * stands for any text."))
        self.pattern.setFixedWidth(210)
        self.by = Picker[str | None](tip="Give the figures for each value of a tag")
        self.where = TagPicker("All recordings", "Use only the recordings with these tags")
        self._sides = panel(
            row(label("Enrol", "muted"), self.enroll_on, label("Test", "muted"), self.test_on)
        )
        self._folder = label(role="muted")
        self._probing = panel(row(self._folder, self.pattern))
        self.setLayout(row(self.protocol, self._sides, self._probing, self.by, self.where, STRETCH))
        self.protocol.picked.connect(self._switch)
        self.pattern.textChanged.connect(self._show_choices)
        self.offer({})

    def offer(self, values: Mapping[str, Sequence[str]]) -> None:
        self._keys = list(values)
        protocols: list[tuple[str, str | tuple[str]]] = [
            ("Hold out each recording in turn", HELD_OUT)
        ]
        if values:
            protocols.append(("Enrol on some tags, test on others", BY_TAGS))
        protocols += [(f"Leave out each {key} in turn", (key,)) for key in values]
        self.protocol.offer([*protocols, ("Test a folder of probes…", PROBES)])
        for picker in (self.enroll_on, self.test_on, self.where):
            picker.offer(values)
        self._show_choices()

    @property
    def labeller(self) -> Labeller:
        return Labeller(self.pattern.text().strip() or None)

    def design(self) -> Design:
        chosen = self.protocol.value
        return Design(
            where={} if chosen == PROBES else self.where.wanted,
            enroll_on={BY_TAGS: self.enroll_on.wanted, PROBES: self.where.wanted}.get(
                str(chosen), {}
            ),
            test_on=self.test_on.wanted if chosen == BY_TAGS else {},
            leave_out=chosen[0] if isinstance(chosen, tuple) else None,
            by=self.by.value and tidy_key(self.by.value),
        )

    def _switch(self) -> None:
        self.probes = None
        if self.protocol.value == PROBES:
            self.probes = choose_folder(self, "A folder of probes, with a folder for each person")
            if self.probes is None:
                self.protocol.choose(HELD_OUT)
        self._show_choices()

    def _show_choices(self) -> None:
        self._sides.setVisible(self.protocol.value == BY_TAGS)
        self._probing.setVisible(self.probes is not None)
        keys = self._keys
        if self.probes:
            self._folder.setText(shorten(self.probes.name, 24))
            keys = [
                key for key in re.findall(r"\{([^{}]+)\}", self.pattern.text()) if key != "person"
            ]
        self.by.offer([("All together", None), *((f"By {key}", key) for key in keys)])
        self.by.setVisible(bool(keys))
