"""How a decision came about."""

import numpy as np

from stature.gallery import Identification
from stature.reports.plots.canvas import Canvas
from stature.words import capitalised, shorten

_CURVES = 3


def draw_scores_over_time(canvas: Canvas, found: Identification, seconds: float) -> None:
    """The leading candidates' scores in each window; without windows, the method's figures."""
    windowed = [
        (each.person, each.windows)
        for each in found.candidates[:_CURVES]
        if each.windows is not None
    ]
    if not windowed:
        draw_method_evidence(canvas, found, most=2)
        return
    canvas.describe("Each moment on its own", "Seconds")
    for rank, (person, scores) in enumerate(windowed):
        middles = (np.arange(len(scores)) + 0.5) * seconds / len(scores)
        x, y = [0, *middles, seconds], np.pad(scores, 1, "edge")
        canvas.line(x, y, canvas.colours.of_series(rank), shorten(person.label), dash=rank)
    canvas.name_ticks("left", ["0", "50%", "100%"], [0, 0.5, 1])
    canvas.limit((0, seconds), (-0.06, 1.06))


def draw_method_evidence(canvas: Canvas, found: Identification, most: int = 4) -> None:
    """The method's figures for the leading candidates. Shares stand beside the score they make."""
    shown = found.candidates[:most]
    if not shown or not shown[0].evidence:
        canvas.say("This method gives no figures beyond its scores.")
        return
    figures = {name: [each.evidence[name] for each in shown] for name in shown[0].evidence}
    if all(0 <= value <= 1 for values in figures.values() for value in values):
        figures["together"] = [each.score for each in shown]
    canvas.describe()
    width = 0.8 / len(figures)
    for turn, (name, heights) in enumerate(figures.items()):
        x = np.arange(len(shown)) + (turn + 0.5) * width - 0.4
        title = capitalised(name.replace("_", " "))
        canvas.bars(canvas.colours.of_series(turn), title, x=x, height=heights, width=0.9 * width)
    canvas.name_ticks("bottom", [shorten(each.person.label) for each in shown])
