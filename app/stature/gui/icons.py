"""Material Design icons, from the font that qtawesome ships.

Importing qtawesome itself would add a quarter of a second to the window's start.
"""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

_PIXELS = (18, 36, 104)


@cache
def icon(name: str, colour: str, disabled_colour: str) -> QIcon:
    drawn = QIcon()
    for pixels in _PIXELS:
        drawn.addPixmap(_glyph(name, colour, pixels))
        drawn.addPixmap(_glyph(name, disabled_colour, pixels), QIcon.Mode.Disabled)
    return drawn


def _glyph(name: str, colour: str, pixels: int) -> QPixmap:
    family, codes = _font()
    font = QFont(family)
    font.setPixelSize(pixels)
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return pixmap


@cache
def _font() -> tuple[str, dict[str, str]]:
    """The font's family, and each icon's code point in hexadecimal."""
    folder = Path(str(distribution("qtawesome").locate_file("qtawesome/fonts")))
    face, codes = (next(folder.glob(f"materialdesignicons6*.{kind}")) for kind in ("ttf", "json"))
    [family] = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(face)))
    return family, json.loads(codes.read_bytes())
