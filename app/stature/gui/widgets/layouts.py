"""Layouts written as expressions, so that the code has the shape of the page."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)


class _Filler(Enum):
    STRETCH = auto()


STRETCH = _Filler.STRETCH
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | _Filler
"""A widget or layout, perhaps with its share of spare room; pixels of space; or `STRETCH`."""
Margins = int | tuple[int, int, int, int]
Box = TypeVar("Box", bound=QBoxLayout)


def row(*items: Item, spacing: int = 8, margins: Margins = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 8, margins: Margins = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margins)


def form(fields: Iterable[tuple[QLabel, QWidget | QLayout]]) -> QGridLayout:
    """Titles beside their fields."""
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(8)
    grid.setColumnStretch(1, 1)
    for line, (title, field) in enumerate(fields):
        grid.addWidget(title, line, 0)
        grid.addLayout(row(field), line, 1)
    return grid


def panel(layout: QLayout, *, width: int | None = None) -> QFrame:
    """A layout as a widget, which can be hidden or stacked."""
    frame = QFrame()
    frame.setLayout(layout)
    if width:
        frame.setFixedWidth(width)
    return frame


def card(*items: Item, spacing: int = 8, margins: Margins = 14, width: int | None = None) -> QFrame:
    frame = panel(column(*items, spacing=spacing, margins=margins), width=width)
    frame.setProperty("role", "card")
    return frame


def scrolling(layout: QLayout, *, sideways: bool = False) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(layout))
    return area


def stack(*widgets: QWidget) -> QStackedWidget:
    stacked = QStackedWidget()
    for widget in widgets:
        stacked.addWidget(widget)
    return stacked


def tabs(pages: dict[str, QWidget]) -> QTabWidget:
    tabbed = QTabWidget()
    for title, page in pages.items():
        tabbed.addTab(page, title)
    return tabbed


def _fill(box: Box, items: tuple[Item, ...], spacing: int, margins: Margins) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        part, share = item if isinstance(item, tuple) else (item, 0)
        if isinstance(part, QWidget):
            box.addWidget(part, share)
        elif isinstance(part, QLayout):
            box.addLayout(part, share)
        elif isinstance(part, int):
            box.addSpacing(part)
        else:
            box.addStretch(1)
    return box
