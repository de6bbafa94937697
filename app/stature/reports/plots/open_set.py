"""Tests with strangers."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from stature.arrays import Floats
from stature.evaluation.open_set_results import OpenSetResult
from stature.reports.colours import translucent
from stature.reports.plots.canvas import Canvas
from stature.words import shorten

_RAREST = 1e-3
_SHARE_TICKS = {"≤0.1": -3, "1": -2, "10": -1, "100": 0}
_BINS = 30


def draw_trade_off(canvas: Canvas, results: Mapping[str, OpenSetResult]) -> None:
    """A curve for each method, by label, and a dot where the strictness in force puts it."""
    canvas.describe(
        "Right names against strangers accepted",
        "% of strangers accepted",
        "% right names",
        grid="xy",
    )
    for turn, (label, result) in enumerate(results.items()):
        colour, (accepted, right) = canvas.colours.of_series(turn), result.curve
        canvas.line(_on_log_axis(accepted), 100 * right, colour, shorten(label, 28), dash=turn)
        canvas.dots(
            _on_log_axis(result.strangers_accepted), 100 * result.right_names, colour, size=9
        )
    canvas.name_ticks("bottom", list(_SHARE_TICKS), list(_SHARE_TICKS.values()))
    canvas.limit((-3.15, 0.15), (0, 104))


def draw_score_histograms(canvas: Canvas, result: OpenSetResult, label: str) -> None:
    groups = (
        (result.stranger_scores, canvas.colours.left, "Strangers"),
        (result.genuine_scores, canvas.colours.right, "Enrolled"),
    )
    edges = np.histogram_bin_edges(
        [*result.stranger_scores, *result.genuine_scores, result.threshold], _BINS
    )
    canvas.describe(f"Evidence with {label}", "Log odds of the first candidate", "Walks")
    for scores, colour, name in groups:
        counts, _ = np.histogram(scores, edges)
        canvas.bars(translucent(colour, 0.75), name, x0=edges[:-1], x1=edges[1:], height=counts)
    canvas.rule(x=result.threshold, text="Threshold")


def draw_accuracy_over_time(canvas: Canvas, result: OpenSetResult, label: str) -> None:
    canvas.describe(f"Accuracy against seconds seen, {label}", "Seconds", "% of walks")
    seconds, tallies = list(result.by_seconds), result.by_seconds.values()
    curves = {
        "Ranked first": [100 * each.rank1 for each in tallies],
        "Named": [100 * each.right_names for each in tallies],
    }
    for turn, (name, shares) in enumerate(curves.items()):
        canvas.line(seconds, shares, canvas.colours.of_series(turn), name, dash=turn)
        canvas.dots(seconds, shares, canvas.colours.of_series(turn), size=6)
    canvas.limit((0, 1.04 * max(seconds)), (0, 104))


def _on_log_axis(shares: ArrayLike) -> Floats:
    """None at all is drawn at the axis's left end."""
    return np.asarray(np.log10(np.maximum(shares, _RAREST)))
