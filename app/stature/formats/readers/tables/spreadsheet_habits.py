"""Undoing what a spreadsheet does to a table: thousands separators, and rows of totals."""

import numpy as np

from stature.arrays import Floats

_PROBE_ROWS = 500
_CLEARLY_WHOLE = 50
"""Metres never get this large, so whole numbers of this size count millimetres or milliseconds."""
_MOST_SUMMARY_ROWS = 6
_FEWEST_ROWS = 8
_AGREEING_COLUMNS = 0.8


def grouped_columns(columns: list[Floats], data: slice) -> list[int]:
    """Which columns hold whole numbers whose thousands separator was taken for a decimal mark.

    Read that way, 2,307 mm become 2.307 beside a neighbour's 437. A column shows it by itself if
    it steps from the high hundreds to just over one. Otherwise the whole table has to show it.

    Args:
        data: The rows to go by.
    """
    step = 1 + len(columns[0]) // _PROBE_ROWS if columns else 1
    probed = slice(data.start, data.stop, step)
    rows = np.array([column[probed] for column in columns])
    if not (np.abs(rows) > _CLEARLY_WHOLE).any():
        return []
    sizes = np.abs(np.nan_to_num(rows, posinf=0, neginf=0))
    is_whole = sizes == np.round(sizes)
    if not ((sizes > _CLEARLY_WHOLE) & is_whole).any():
        return []
    in_thousandths = np.abs(sizes * 1000 - np.round(sizes * 1000)) < 1e-6
    could_be = ((sizes < 1000) & (is_whole | ((sizes > 1) & in_thousandths))).all(axis=1)
    candidates = could_be & ~is_whole.all(axis=1)
    falls_back = (np.diff(sizes) < 0).any(axis=1)
    in_hundreds = could_be & falls_back & (((sizes > _CLEARLY_WHOLE) & is_whole).mean(axis=1) > 0.1)
    if in_hundreds.sum() >= max(could_be.sum() / 4, 1) and could_be.mean() >= 0.75:
        return np.flatnonzero(candidates).tolist()
    return [
        at for at in np.flatnonzero(candidates).tolist() if _crosses_a_thousand(columns[at][data])
    ]


def ungrouped(values: Floats) -> Floats:
    """The whole numbers of such a column. A bare 2 was 2,000 if its neighbours are that large."""
    is_whole = values == np.round(values)
    restored = np.where(is_whole, values, np.round(1000 * values))
    sure = np.flatnonzero(np.isfinite(values) & (~is_whole | (np.abs(values) > _CLEARLY_WHOLE)))
    # The nearest sure row: a joint's own is a whole frame away in a table with a row per joint.
    expected = np.interp(np.arange(len(values)), sure, restored[sure])
    was_round = is_whole & (np.abs(1000 * values - expected) < np.abs(values - expected))
    return np.where(was_round, 1000 * values, restored)


def data_rows(columns: list[Floats]) -> slice:
    """The rows without any that sum up or average the others, above or below them."""
    count = len(columns[0]) if columns else 0
    if count < _FEWEST_ROWS:
        return slice(0, count)
    probed = np.array(columns[:: 1 + len(columns) // 12])
    above, below = _summary_rows(np.array([probed[:, ::-1], probed]))
    return slice(above, count - below)


def _summary_rows(tables: Floats) -> list[int]:
    """How many rows at each table's end are summaries: all from the first that is a sum or a mean.

    Args:
        tables: Shape (tables, columns, rows).
    """
    most = min(_MOST_SUMMARY_ROWS, tables.shape[-1] // 2)
    known, tail = np.where(np.isnan(tables), 0, tables), tables[..., -most:]
    body = known[..., :-most]
    margins = 0.02 * body.std(axis=-1, keepdims=True)
    sums = body.sum(axis=-1, keepdims=True) + known[..., -most:].cumsum(-1) - known[..., -most:]
    is_sum = np.abs(tail - sums) <= 1e-3 * np.abs(sums) + margins
    is_mean = np.abs(tail - sums / (body.shape[-1] + np.arange(most))) <= margins
    varies = margins > 0
    agreeing, varied = (np.array([is_sum, is_mean]) & varies).sum(axis=2).max(0), varies.sum(axis=1)
    is_summary = (agreeing / np.maximum(varied, 1) >= _AGREEING_COLUMNS) & (varied >= 3)
    return [most - each.index(True) if any(each) else 0 for each in is_summary.tolist()]


def _crosses_a_thousand(values: Floats) -> bool:
    sizes = np.abs(values)
    lower, higher = np.minimum(sizes[:-1], sizes[1:]), np.maximum(sizes[:-1], sizes[1:])
    is_crossing = (higher >= 500) & (higher == np.round(higher)) & (lower >= 1) & (lower < 1.5)
    return bool(is_crossing.any())
