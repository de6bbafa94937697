"""Tables of Python objects, which stay smooth however many rows they have."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from stature.gui.theme import THEME
from stature.gui.widgets.text import tooltip

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
_COLOUR, _ALIGNMENT = Qt.ItemDataRole.ForegroundRole.value, Qt.ItemDataRole.TextAlignmentRole.value
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Column(Generic[T]):
    """How to show one thing about each item.

    Attributes:
        letters: Its width; 0 shares out what is left.
        tone: The name of the theme's colour for a row's cell, or "".
        detail: A cell's tooltip; its own text by default.
    """

    title: str
    text: Callable[[T], str]
    letters: int = 0
    tip: str = ""
    tone: Callable[[T], str] | None = None
    detail: Callable[[T], str] | None = None
    numeric: bool = False


class _Rows(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column[Any]]) -> None:
        super().__init__()
        self.columns = columns
        self.items: Sequence[Any] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        column = self.columns[section]
        alignment = _RIGHT if column.numeric else _LEFT
        return {_DISPLAY: column.title, _TIP: tooltip(column.tip), _ALIGNMENT: alignment}.get(role)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP, _COLOUR, _ALIGNMENT):
            return None
        column, item = self.columns[index.column()], self.items[index.row()]
        if item is None:  # gone since the rows were listed
            return None
        if role == _DISPLAY:
            return column.text(item)
        if role == _TIP:
            return tooltip((column.detail or column.text)(item))
        if role == _ALIGNMENT:
            return _RIGHT if column.numeric else None
        tone = column.tone and column.tone(item)
        return QColor(getattr(THEME.colours, tone)) if tone else None


class Table(QTableView, Generic[T]):
    current_changed = Signal()
    sorted_by = Signal(int, bool)
    """A heading was clicked: its column, and whether the largest should come first."""

    def __init__(
        self, columns: Sequence[Column[T]], *, several: bool = False, headed: bool = True
    ) -> None:
        super().__init__()
        self._rows = _Rows(columns)
        self.setModel(self._rows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        modes = QAbstractItemView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if several else modes.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        header = self.horizontalHeader()
        header.setVisible(headed)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        for index, column in enumerate(columns):
            if column.letters:
                header.resizeSection(
                    index, self.fontMetrics().horizontalAdvance("0") * column.letters + 16
                )
            else:
                header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().currentRowChanged.connect(self.current_changed)

    @property
    def items(self) -> Sequence[T | None]:
        return self._rows.items

    @property
    def current(self) -> T | None:
        index = self.currentIndex()
        return self.items[index.row()] if index.isValid() else None

    @property
    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = (selection.at(index) for index in range(selection.count()))
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    @property
    def selected(self) -> list[T]:
        return [item for row in self.selected_rows if (item := self.items[row]) is not None]

    def show_items(self, items: Sequence[T | None], current: int = 0) -> None:
        """Replace the rows and make one current. `current_changed` always follows."""
        self._rows.beginResetModel()
        self._rows.items = items
        self._rows.endResetModel()
        if items:
            self.go_to(current)
        else:
            self.current_changed.emit()

    def go_to(self, position: int) -> None:
        index = self._rows.index(min(position, len(self.items) - 1), 0)
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)

    def select_too(self, rows: Iterable[int]) -> None:
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            own = [row for _, row in run]
            selection.select(self._rows.index(own[0], 0), self._rows.index(own[-1], 0))
        self.selectionModel().select(selection, flags.Select | flags.Rows)

    def offer_sorting(self, column: int, *, descending: bool) -> None:
        """Let headings be clicked. Whoever owns the items sorts them."""
        header, falling = self.horizontalHeader(), Qt.SortOrder.DescendingOrder
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(column, falling if descending else Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(
            lambda at, order: self.sorted_by.emit(at, order == falling)
        )

    def keyboardSearch(self, search: str) -> None:
        """Nothing: it would read every row, and pages use letters as commands."""

    def fit_rows(self, most: int) -> None:
        """Be as tall as the rows, up to so many."""
        rows = min(len(self.items), most) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(
            rows + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()
        )

    def repaint_rows(self) -> None:
        """Show changes that were made to the items in place."""
        self.viewport().update()
