"""Asking how the names in a zip are spelt."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from stature.formats import RecordingFile
from stature.formats.archives import CODE_PAGES
from stature.gui.widgets.controls import Picker
from stature.gui.widgets.dialogs import Dialog
from stature.gui.widgets.text import paragraph


def with_names_settled(parent: QWidget, files: Sequence[RecordingFile]) -> list[RecordingFile]:
    """The files, after one question for each zip that leaves its spelling open."""
    examples = {file.location: file for file in reversed(files) if file.has_open_name}
    chosen = {archive: _ask(parent, example) for archive, example in examples.items()}
    return [replace(f, code_page=chosen[f.location]) if f.has_open_name else f for f in files]


def _ask(parent: QWidget, file: RecordingFile) -> str | None:
    def reading(code_page: str) -> str:
        return replace(file, code_page=code_page).path.relative_to(file.location).as_posix()

    dialog = Dialog(parent, f"How are the names in {file.location.name} spelt?")
    readings = Picker(
        [(f"{reading(page)}  ({language})", page) for page, language in CODE_PAGES.items()],
        "One of its files, read in each way",
        letters=30,
    )
    advice = paragraph(
        "The zip does not say which alphabet it uses. Pick the line that looks right."
    )
    dialog.lay_out([advice, readings], ["Use this spelling"])
    return readings.value if dialog.choice() == 0 else None
