"""Where the tags of the files to enrol come from."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from stature.errors import StatureError
from stature.formats.labelling import Labeller
from stature.formats.manifest import Manifest
from stature.gui.widgets.controls import Button
from stature.gui.widgets.dialogs import Notice, choose_file
from stature.gui.widgets.layouts import column
from stature.gui.widgets.text import label, paragraph, tooltip, without_mnemonics
from stature.tags import parse_tags
from stature.words import sentence, shorten

_CHOOSE = "Use a manifest…"


class TagForm(QWidget):
    changed = Signal()
    manifest_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._manifest: Manifest | None = None
        self.tags = QLineEdit(placeholderText="For all: day=2; shoes=boots")
        self.tags.setToolTip(tooltip("KEY=VALUE, with semicolons between. captured takes a time."))
        self.pattern = QLineEdit(placeholderText="From names: {gait}_*_{view}")
        self.pattern.setToolTip(tooltip("Each field becomes a tag, and * stands for any text."))
        self.manifest_button = Button(
            _CHOOSE, self._choose_or_drop, tip="A table of file, person and a column per tag"
        )
        self.problem = paragraph()
        self.problem.hide()
        self.setLayout(
            column(
                label("Tags", "heading"),
                self.tags,
                self.pattern,
                self.manifest_button,
                self.problem,
            )
        )
        for field in (self.tags, self.pattern):
            field.textChanged.connect(self.changed)

    def labeller(self, pattern: str | None) -> Labeller | None:
        """None while the tags are mistyped. A pattern that names people gives the tags too."""
        self.pattern.setVisible(pattern is None)
        try:
            tags = parse_tags(self.tags.text())
        except StatureError as error:
            self.problem.say(sentence(error), "bad")
            return None
        self.problem.say("")
        return Labeller(
            self.pattern.text().strip() or None if pattern is None else pattern,
            self._manifest,
            tags,
        )

    def _choose_or_drop(self) -> None:
        if self._manifest:
            self._manifest = None
        elif path := choose_file(self, "A manifest", "Tables (*.csv *.tsv *.txt *.xlsx)"):
            try:
                self._manifest = Manifest.read(path)
            except StatureError as error:
                Notice(self, str(error))
            else:
                self.manifest_chosen.emit(self._manifest)
        name = self._manifest and shorten(self._manifest.path.name, 18)
        self.manifest_button.setText(without_mnemonics(f"Stop using {name}") if name else _CHOOSE)
        self.changed.emit()
