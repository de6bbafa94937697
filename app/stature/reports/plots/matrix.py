"""A matrix with square cells, named rows and columns, and a figure in each cell."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from stature.arrays import Floats
from stature.reports.plots.canvas import Canvas
from stature.reports.plots.matrix_labels import MatrixText

_DARK_FROM = 0.62


def draw_matrix(
    canvas: Canvas,
    values: Floats,
    strength: Floats,
    colours: ArrayLike,
    *,
    rows: Sequence[str],
    columns: Sequence[str],
    figure: Callable[[float], str],
    hint: Callable[[int, int], str] | None = None,
    x: str = "",
    y: str = "",
) -> None:
    """Names and figures that lack room appear on zooming in. NaN leaves a cell blank.

    Args:
        strength, colours: As `Canvas.heat_map` takes them.
        figure: A value as text.
        hint: What to say of the cell under the pointer, from its row and column.
    """
    known, strength = np.isfinite(values), np.nan_to_num(strength).clip(0, 1)

    def cell(row: int, column: int) -> tuple[str, str]:
        ink = "white" if strength[row, column] > _DARK_FROM else canvas.colours.text
        return figure(values[row, column]) if known[row, column] else "", ink

    def hint_at(x: float, y: float) -> str:
        row, column = round(y), round(x)
        is_inside = 0 <= row < len(rows) and 0 <= column < len(columns)
        return hint(row, column) if hint and is_inside and known[row, column] else ""

    examples = np.percentile(values[known], [0, 50, 100]).tolist() if known.any() else []
    widest = max(map(figure, examples), key=len, default="")
    canvas.heat_map(strength, colours)
    canvas.label_matrix(MatrixText(rows, columns, cell, widest, x, y))
    canvas.hint = hint_at
