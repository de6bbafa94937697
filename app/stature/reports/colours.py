"""The light and dark colour schemes."""

import tomllib
from dataclasses import dataclass

from PySide6.QtGui import QColor

from stature.identifiers import Decision
from stature.skeleton import Side
from stature_resources import FOLDER


@dataclass(frozen=True)
class Colours:
    window: str
    sidebar: str
    card: str
    raised: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_text: str
    selection: str
    good: str
    caution: str
    bad: str
    left: str
    right: str
    midline: str
    sky: str
    floor: str
    series: list[str]

    def of_side(self, side: Side | None) -> str:
        return {Side.LEFT: self.left, Side.RIGHT: self.right, None: self.midline}[side]

    def of_decision(self, decision: Decision) -> str:
        return {Decision.MATCH: self.good, Decision.UNKNOWN: self.caution}.get(decision, self.muted)

    def of_series(self, index: int) -> str:
        return self.series[index % len(self.series)]


def translucent(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


_SCHEMES = tomllib.loads((FOLDER / "theme" / "colours.toml").read_text(encoding="utf-8"))
DARK, LIGHT = Colours(**_SCHEMES["dark"]), Colours(**_SCHEMES["light"])
