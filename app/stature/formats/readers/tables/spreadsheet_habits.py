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
    return slice(_summary_rows(probed[:, ::-1]), count - _summary_rows(probed))


def _summary_rows(columns: Floats) -> int:
    """How many rows at the end are summaries: all from the first that is a sum or a mean."""
    most = min(_MOST_SUMMARY_ROWS, columns.shape[1] // 2)
    known = np.where(np.isnan(columns), 0, columns)
    body, tail = known[:, :-most], columns[:, -most:]
    spreads = body.std(axis=1)
    varied = spreads > 0
    if varied.sum() < 3:
        return 0
    sums = np.cumsum(known, axis=1)[:, -most - 1 : -1]
    means = sums / (body.shape[1] + np.arange(most))
    is_sum = np.abs(tail - sums) <= 1e-3 * np.abs(sums) + 0.02 * spreads[:, None]
    is_mean = np.abs(tail - means) <= 0.02 * spreads[:, None]
    agreeing = np.maximum(is_sum[varied].sum(axis=0), is_mean[varied].sum(axis=0))
    found = np.flatnonzero(agreeing / varied.sum() >= _AGREEING_COLUMNS)
    return most - int(found[0]) if len(found) else 0


def _crosses_a_thousand(values: Floats) -> bool:
    sizes = np.abs(values)
    lower, higher = np.minimum(sizes[:-1], sizes[1:]), np.maximum(sizes[:-1], sizes[1:])
    is_crossing = (higher >= 500) & (higher == np.round(higher)) & (lower >= 1) & (lower < 1.5)
    return bool(is_crossing.any())
