"""A body's measures."""

import numpy as np

from stature.arrays import Floats
from stature.features.links import LINK_NAMES
from stature.features.measures import MEASURE_NAMES, everyday_name
from stature.reports.colours import translucent
from stature.reports.plots.canvas import Canvas

_NAMES = [everyday_name(name).capitalize() for name in MEASURE_NAMES]


def draw_measures_in_gallery(canvas: Canvas, shown: Floats, own: Floats, everyone: Floats) -> None:
    """One recording (25,) and its person's (n, 25), as deviations from the gallery's (m, 25)."""
    if len(everyone) < 3:
        canvas.say("Enrol more recordings to see how this body compares with the gallery.")
        return
    known = np.ma.masked_invalid(everyone)
    centre = known.mean(axis=0).filled(np.nan)
    spread = np.maximum(known.std(axis=0).filled(np.nan), 1e-6)
    rows = np.arange(len(_NAMES))
    canvas.describe("Against everyone with this sensor", "Deviations from the mean", grid="")
    canvas.name_rows(_NAMES)
    band = translucent(canvas.colours.faint, 0.25)
    canvas.bars(band, "Usual range", x0=0 * rows - 1, x1=0 * rows + 1, y=rows, height=0.6)
    canvas.rule(x=0)
    for values, colour, name, size in (
        (own, translucent(canvas.colours.accent_text, 0.5), "Their others", 6),
        (shown[None], canvas.colours.text, "This one", 8),
    ):
        deviations = np.clip((values - centre) / spread, -3.9, 3.9)
        present = np.isfinite(deviations)
        canvas.dots(deviations[present], np.nonzero(present)[1], colour, name, size=size)
    canvas.limit(x=(-4, 4))


def draw_link_correlation(canvas: Canvas, correlation: Floats, weights: Floats) -> None:
    """How the 14 links' lengths go together over people, (14, 14), and the weights that follow."""
    canvas.describe("Correlation between links, and each one's weight", grid="")
    rows = zip(map(everyday_name, LINK_NAMES), weights, strict=True)
    canvas.name_rows(
        [
            f"{name.capitalize()} {weight:.1%}  {row:>2}"
            for row, (name, weight) in enumerate(rows, 1)
        ]
    )
    canvas.name_ticks("bottom", [str(column + 1) for column in range(len(LINK_NAMES))])
    together, opposed = canvas.colours.accent, canvas.colours.bad
    canvas.heat_map(np.abs(correlation).clip(0, 1), np.where(correlation >= 0, together, opposed))
    canvas.dots([], [], together, "Long together", symbol="s")
    canvas.dots([], [], opposed, "One long, one short", symbol="s")
