"""One column of a table. Numbers are NumPy's, which costs far less per call; words are polars'."""

from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from stature.arrays import Floats, Integers, Mask

Column = Floats | pl.Series
"""Numbers, with NaN for none; or words, with nulls."""


def as_column(values: Collection[Any]) -> Column:
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return values.astype(float)
    # As text, since a float cannot hold a Kinect's ids.
    return pl.Series([None if cell is None else str(cell) for cell in values], dtype=pl.String)


def as_numbers(column: Column) -> Floats:
    """With NaN for whatever is no number."""
    if isinstance(column, np.ndarray):
        return column
    plain = column.str.strip_chars().str.replace_many([",", "−"], [".", "-"])
    return plain.cast(pl.Float64, strict=False).to_numpy()


def are_missing(column: Column) -> Mask:
    return np.isnan(column) if isinstance(column, np.ndarray) else column.is_null().to_numpy()


def count_distinct(column: Column) -> int:
    """Missing values count as one more."""
    return len(np.unique(column)) if isinstance(column, np.ndarray) else column.n_unique()


def factorise(column: Column) -> tuple[list[str | float], Integers]:
    """The distinct values in order of appearance, and each row's index into them; -1 for none."""
    if isinstance(column, np.ndarray):
        known, codes = ~np.isnan(column), np.full(len(column), -1)
        values, firsts, inverse = np.unique(column[known], return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        codes[known] = np.argsort(order)[inverse]
        return values[order].tolist(), codes
    if column.n_unique() == 1 and column[0] is not None:
        return [column[0].strip()], np.zeros(len(column), int)
    words = column.str.strip_chars()
    distinct = words.drop_nulls().unique(maintain_order=True)
    indices = pl.int_range(len(distinct), eager=True)
    found = words.replace_strict(distinct, indices, default=-1, return_dtype=pl.Int64)
    return distinct.to_list(), found.fill_null(-1).to_numpy()
