"""The gallery check's findings."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from stature.gallery import Finding, short_source
from stature.gui.widgets.dialogs import Dialog
from stature.gui.widgets.table import Column, Table
from stature.gui.widgets.text import paragraph
from stature.words import count_of, sentence


def choose_finding(parent: QWidget, findings: Sequence[Finding]) -> Finding | None:
    """Show the findings, and return the one that the user wants to look at."""
    if not findings:
        dialog = Dialog(parent, "Nothing looks wrong")
        dialog.lay_out(
            [
                paragraph(
                    "Every recording is sound and fits its person, and no two people look like one."
                )
            ],
            [],
            cancel="Close",
        )
        dialog.choice()
        return None
    dialog = Dialog(parent, f"{count_of(len(findings), 'thing')} to look at")
    table = Table[Finding](
        [
            Column("Person", lambda each: each.person.label, letters=18),
            Column(
                "Recording",
                lambda each: short_source(each.recording.source) if each.recording else "All",
                letters=18,
            ),
            Column("Finding", lambda each: sentence(each.reason)),
        ]
    )
    advice = "The most suspect come first. Show one to watch it, and to move, delete or merge."
    dialog.lay_out([paragraph(advice), (table, 1)], ["Show"], cancel="Close")
    dialog.resize(700, 440)
    table.doubleClicked.connect(dialog.buttons[0].click)
    table.show_items(findings)
    return table.current if dialog.choice() == 0 else None
