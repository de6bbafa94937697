"""How a decision came about."""

from collections.abc import Sequence

import numpy as np

from stature.gallery.recognition import Candidate
from stature.reports.plots.canvas import Canvas
from stature.words import shorten

_CURVES = 3


def draw_scores_over_time(canvas: Canvas, candidates: Sequence[Candidate], seconds: float) -> None:
    """The leading candidates' scores in each window of a recording."""
    windowed = [
        (each.person, each.windows) for each in candidates[:_CURVES] if each.windows is not None
    ]
    if not windowed:
        canvas.say("This method judges the recording as a whole.")
        return
    canvas.describe("Score over time", "Seconds")
    for rank, (person, scores) in enumerate(windowed):
        middles = (np.arange(len(scores)) + 0.5) * seconds / len(scores)
        x, y = [0, *middles, seconds], np.pad(scores, 1, "edge")
        canvas.line(x, y, canvas.colours.of_series(rank), shorten(person.label), dash=rank)
    canvas.name_ticks("left", ["0", "50%", "100%"], [0, 0.5, 1])
    canvas.limit((0, seconds), (-0.06, 1.06))


def draw_method_evidence(canvas: Canvas, candidates: Sequence[Candidate]) -> None:
    """Each figure that the method gives for the leading candidates, side by side."""
    shown = candidates[:5]
    names = list(shown[0].evidence) if shown else []
    if not names:
        canvas.say("This method gives no figures beyond its scores.")
        return
    canvas.describe()
    width = 0.8 / len(names)
    for turn, name in enumerate(names):
        x = np.arange(len(shown)) + (turn + 0.5) * width - 0.4
        heights = [each.evidence[name] for each in shown]
        title = name.replace("_", " ").capitalize()
        canvas.bars(canvas.colours.of_series(turn), title, x=x, height=heights, width=0.9 * width)
    canvas.name_ticks("bottom", [shorten(each.person.label) for each in shown])
