"""The methods' own scores as verifiers, and their figures by condition."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from stature.arrays import Floats
from stature.evaluation import Result
from stature.evaluation.study import Study
from stature.evaluation.tables import UNTAGGED
from stature.reports.plots.canvas import Canvas
from stature.words import percent, shorten

_RAREST, _COMMONEST = 5e-4, 0.65
_DET_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5)
_ROC_TICKS = {"≤0.01": -4, "0.1": -3, "1": -2, "10": -1, "100": 0}
_MOST_CELLS_WRITTEN = 150


def draw_det(canvas: Canvas, results: Sequence[Result]) -> None:
    """Detection error trade-off, on normal-deviate axes, with a dot at each equal error rate."""
    canvas.describe(
        "DET of each method's own scores", "% false matches", "% false non-matches", grid="xy"
    )
    for turn, result in enumerate(results):
        colour, errors = canvas.colours.of_series(turn), result.errors
        name = f"{shorten(result.label, 28)}, EER {percent(errors.eer)}"
        canvas.line(_deviates(errors.fmr), _deviates(errors.fnmr), colour, name, dash=turn)
        if errors.eer is not None:
            equal = _deviates(np.array([errors.eer]))
            canvas.dots(equal, equal, colour, size=8)
    places = _deviates(np.array(_DET_TICKS)).tolist()
    for side in ("left", "bottom"):
        canvas.name_ticks(side, [f"{100 * each:g}" for each in _DET_TICKS], places)
    low, high = _deviates(np.array([_RAREST, _COMMONEST])).tolist()
    canvas.limit((low - 0.1, high), (low - 0.1, high))


def draw_roc(canvas: Canvas, results: Sequence[Result]) -> None:
    canvas.describe(
        "ROC of each method's own scores", "% false matches", "% true matches", grid="xy"
    )
    for turn, result in enumerate(results):
        fmr, fnmr = result.errors.fmr, result.errors.fnmr
        x, y = np.log10(np.maximum([1, *fmr], 1e-4)), 100 * (1 - np.append(fnmr[0], fnmr))
        canvas.line(x, y, canvas.colours.of_series(turn), shorten(result.label, 28), dash=turn)
    canvas.name_ticks("bottom", list(_ROC_TICKS), list(_ROC_TICKS.values()))
    canvas.limit((-4.3, 0.15), (0, 104))


def draw_conditions(canvas: Canvas, study: Study) -> None:
    """A heat map of rank-1, with a row for each value of the study's tag."""
    parts = {value: part for value, part in study.conditions.items() if part.results[0].tested}
    rates = np.array([[each.rank1 for each in part.results] for part in parts.values()])
    canvas.describe(f"Rank-1 in % by {study.by}", grid="")
    canvas.name_rows([shorten(value or UNTAGGED, 18) for value in parts])
    canvas.name_ticks(
        "bottom", [shorten(each.label, max(44 // len(study.results), 6)) for each in study.results]
    )
    canvas.heat_map(0.05 + 0.6 * rates, canvas.colours.accent)
    if rates.size <= _MOST_CELLS_WRITTEN:
        for (row, column), rate in np.ndenumerate(rates):
            canvas.write(column, row, f"{100 * rate:.0f}", canvas.colours.text)


def _deviates(rates: Floats) -> Floats:
    """A rate of none at all is drawn at the axis's end."""
    return np.array([NormalDist().inv_cdf(each) for each in np.clip(rates, _RAREST, 1 - _RAREST)])
