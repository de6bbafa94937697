"""Ranked candidates as bars, and the verdict above them."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from stature.gallery import (
    SOMEONE_ELSE,
    Candidate,
    Identification,
    Person,
    headline,
    percentages,
    reason_sentence,
)
from stature.gui.theme import THEME
from stature.gui.widgets.layouts import STRETCH, column
from stature.gui.widgets.text import DECISION_TONES, ShrinkingLabel, paragraph, tooltip
from stature.words import sentence

_ROW_PIXELS = 28


class CandidateBars(QWidget):
    """The chance of each leading candidate and of someone else, which add up to 100%."""

    def __init__(self, rows: int = 5, *, numbered: bool = False) -> None:
        super().__init__()
        self.candidates: Sequence[Candidate] = ()
        self.percentages: Sequence[tuple[Person | None, int | None]] = ()
        self._named: Person | None = None
        self._rows, self._numbered = rows, numbered
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setToolTip(
            tooltip(
                "The chance that it is each person, in the method's order, if strangers come as "
                "often as enrolled people; live, repeated looks count against it. "
                "Results from before chances were kept show none."
            )
        )

    def show_candidates(self, found: Identification | None, named: Person | None = None) -> None:
        """`named` is the person whose name is shown, if anyone's is."""
        self.candidates = found.leading(self._rows) if found else ()
        self.percentages = percentages(found, self._rows) if found else ()
        self._named = named
        self.setAccessibleName(
            "; ".join(
                f"{_title(person)} {_figure(percent)}" for person, percent in self.percentages
            )
        )
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, (self._rows + 1) * _ROW_PIXELS)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, width = THEME.colours, self.width()
        most = max((percent or 0 for _, percent in self.percentages), default=0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for rank, (person, percent) in enumerate(self.percentages):
                top = rank * _ROW_PIXELS
                name = (
                    f"{rank + 1}  {person.label}" if person and self._numbered else _title(person)
                )
                name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, width - 52)
                painter.setPen(QColor(colours.text if percent == most else colours.muted))
                line = QRectF(0, top, width, 19)
                painter.drawText(line, Qt.AlignmentFlag.AlignLeft, name)
                painter.drawText(line, Qt.AlignmentFlag.AlignRight, _figure(percent))
                fill = colours.faint if person else colours.caution
                if person and person == self._named:
                    fill = colours.good
                painter.setPen(Qt.PenStyle.NoPen)
                for colour, share in ((colours.raised, 1), (fill, (percent or 0) / 100)):
                    painter.setBrush(QColor(colour))
                    painter.drawRoundedRect(QRectF(0, top + 19, share * width, 5), 2.5, 2.5)


def _title(person: Person | None) -> str:
    return person.label if person else SOMEONE_ELSE


def _figure(percent: int | None) -> str:
    return "–" if percent is None else f"{percent}%"


class VerdictLabel(QWidget):
    """The name or "Unknown", and the reason."""

    def __init__(self) -> None:
        super().__init__()
        self.headline, self.reason = ShrinkingLabel(role="verdict"), paragraph()
        self.setLayout(column(self.headline, self.reason, STRETCH, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def show_verdict(self, found: Identification, remark: str = "") -> None:
        self.headline.say(headline(found), DECISION_TONES[found.decision])
        self.reason.say(f"{reason_sentence(found)} {sentence(remark)}".strip())

    def show_message(self, headline: str, text: str, tone: str = "") -> None:
        self.headline.say(headline, tone)
        self.reason.say(text)
