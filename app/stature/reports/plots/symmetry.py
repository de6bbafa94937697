"""Left limbs against right ones."""

import numpy as np

from stature.arrays import Floats
from stature.features.measures import LEFT_LIMBS, LIMB_PARTS, RIGHT_LIMBS, everyday_name
from stature.features.symmetry import Symmetry
from stature.reports.colours import translucent
from stature.reports.plots.canvas import Canvas

_PAIRS = np.arange(len(LIMB_PARTS))
_PAIR_NAMES = [everyday_name(part).capitalize() for part in LIMB_PARTS]
_MOST_POINTS = 1500


def draw_limbs_over_time(canvas: Canvas, times: Floats, symmetry: Symmetry) -> None:
    """A lane for each pair, centred on its mean length. All lanes share one scale."""
    every = slice(None, None, -(-len(times) // _MOST_POINTS))
    sides = np.stack([symmetry.left[every], symmetry.right[every]])
    means = sides.mean(axis=(0, 1))
    deviations = sides - means
    reach_cm = max(np.ceil(100 * np.quantile(np.abs(np.nan_to_num(deviations)), 0.99)), 1)
    lanes = _PAIRS - 0.48 * np.clip(100 * deviations / reach_cm, -1, 1)

    canvas.describe(f"Length in each frame; a lane spans ±{reach_cm:g} cm", "Seconds", grid="y")
    canvas.name_rows(
        [
            f"{name}  {'–' if np.isnan(mean) else f'{100 * mean:.1f} cm'}"
            for name, mean in zip(_PAIR_NAMES, means, strict=True)
        ]
    )
    # A NaN after each lane breaks the line, so that one curve draws all eight.
    x = np.tile(np.append(times[every], np.nan), len(_PAIRS))
    for lane, name, colour in zip(
        lanes, ("Left", "Right"), (canvas.colours.left, canvas.colours.right), strict=True
    ):
        y = np.pad(lane.T, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        canvas.line(x, y, colour, name, width=1)
    canvas.limit(x=(0, max(float(times[-1]), 0.1)))


def draw_paired_lengths(canvas: Canvas, symmetry: Symmetry) -> None:
    canvas.describe("Mean length, ± one deviation", "Centimetres", grid="x")
    canvas.name_rows(_PAIR_NAMES)
    for lengths, offset, name, colour in (
        (100 * symmetry.left, -0.19, "Left", canvas.colours.left),
        (100 * symmetry.right, 0.19, "Right", canvas.colours.right),
    ):
        mean, rows = lengths.mean(axis=0), _PAIRS + offset
        canvas.bars(colour, name, x0=0 * rows, y=rows, width=mean, height=0.34)
        canvas.whiskers(x=mean, y=rows, width=2 * lengths.std(axis=0))


def draw_symmetry_index(canvas: Canvas, symmetry: Symmetry) -> None:
    index = symmetry.index
    canvas.describe("Symmetry index", "Left − right, %", grid="")
    canvas.name_rows(_PAIR_NAMES)
    for longer, colour in ((index > 0, canvas.colours.left), (index < 0, canvas.colours.right)):
        canvas.bars(colour, x0=0 * _PAIRS, y=_PAIRS, width=np.where(longer, index, 0), height=0.55)
    canvas.rule(x=0)
    for row, value in enumerate(index.tolist()):
        if np.isfinite(value):
            canvas.write(0, row, f"{value:+.1f}", canvas.colours.muted, (value > 0, 0.5))
    reach = 1.1 * max(float(np.abs(np.nan_to_num(index)).max()), 2)
    canvas.limit(x=(-reach, reach))


def draw_exchanges(canvas: Canvas, symmetry: Symmetry) -> None:
    """Each of the 256 vectors by how lopsided it is and how far it lies from the one measured."""
    vectors = 1000 * symmetry.exchanged
    lopsided = np.nansum(vectors[:, LEFT_LIMBS] - vectors[:, RIGHT_LIMBS], axis=1)
    distance = 1000 * symmetry.exchange_distances
    canvas.describe("The 256 exchanged vectors", "Left − right in all, mm", "From measured, mm")
    canvas.dots(lopsided[1:], distance[1:], translucent(canvas.colours.accent_text, 0.55), size=5)
    canvas.dots(lopsided[0], distance[0], canvas.colours.text, size=11, symbol="d")
