"""Ranked candidates as bars, and the verdict above them."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from stature.gallery.answers import Candidate, Identification
from stature.gallery.people import Person
from stature.gui.theme import THEME
from stature.gui.widgets.layouts import STRETCH, column
from stature.gui.widgets.text import DECISION_TONES, ShrinkingLabel, paragraph, tooltip
from stature.words import sentence

_ROW_PIXELS = 30


class CandidateBars(QWidget):
    def __init__(self, rows: int = 5, *, numbered: bool = False) -> None:
        super().__init__()
        self.candidates: Sequence[Candidate] = ()
        self._named: Person | None = None
        self._rows, self._numbered = rows, numbered
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setToolTip(
            tooltip(
                "How well each enrolled person fits. With signature, each is scored alone, and 50% "
                "is the usual bar for a name; other methods share 100% out. Someone comes first "
                "even for a stranger, so a name is given only when the stranger check agrees."
            )
        )

    def show_candidates(self, found: Identification | None, named: Person | None = None) -> None:
        """`named` is the person whose name is shown, if anyone's is."""
        self.candidates = found.candidates[: self._rows] if found else ()
        self._named = named
        self.setAccessibleName(
            "; ".join(f"{c.person.label} {c.score:.0%}" for c in self.candidates)
        )
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self._rows * _ROW_PIXELS)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, width = THEME.colours, self.width()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for rank, candidate in enumerate(self.candidates):
                top = rank * _ROW_PIXELS
                name = f"{rank + 1}  " * self._numbered + candidate.person.label
                name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, width - 52)
                painter.setPen(QColor(colours.muted if rank else colours.text))
                line = QRectF(0, top, width, 19)
                painter.drawText(line, Qt.AlignmentFlag.AlignLeft, name)
                painter.drawText(line, Qt.AlignmentFlag.AlignRight, f"{candidate.score:.0%}")
                fill = colours.good if candidate.person == self._named else colours.faint
                painter.setPen(Qt.PenStyle.NoPen)
                for colour, share in ((colours.raised, 1), (fill, candidate.score)):
                    painter.setBrush(QColor(colour))
                    painter.drawRoundedRect(QRectF(0, top + 19, share * width, 5), 2.5, 2.5)


class VerdictLabel(QWidget):
    """The name or "Unknown", and the reason."""

    def __init__(self) -> None:
        super().__init__()
        self.headline, self.reason = ShrinkingLabel(role="verdict"), paragraph()
        self.setLayout(column(self.headline, self.reason, STRETCH, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def show_verdict(self, found: Identification, remark: str = "") -> None:
        self.headline.say(found.headline, DECISION_TONES[found.decision])
        self.reason.say(f"{found.explanation} {sentence(remark)}".strip())

    def show_message(self, headline: str, text: str, tone: str = "") -> None:
        self.headline.say(headline, tone)
        self.reason.say(text)
