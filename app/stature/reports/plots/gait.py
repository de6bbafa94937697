"""Heel strikes, joint curves over the gait cycle, and a parameter across recordings."""

from collections.abc import Sequence

import numpy as np

from stature.features.gait_analysis import CYCLE_PERCENT, Angle, GaitAnalysis, Parameter
from stature.reports.colours import translucent
from stature.reports.plots.canvas import Canvas
from stature.skeleton import Side
from stature.words import count_of

_TITLES = {Angle.HIP: "Hip flexion", Angle.KNEE: "Knee flexion", Angle.ARM: "Arm swing"}
_MOST_TICKS = 12


def draw_heel_strikes(canvas: Canvas, analysis: GaitAnalysis) -> None:
    steps = count_of(analysis.steps, "step")
    canvas.describe(
        f"Each ankle ahead of the pelvis, and the heel strikes of {steps}", "Seconds", "Metres"
    )
    canvas.rule(y=0)
    times = np.concatenate([times for times, _ in analysis.reach])
    for side, gait in analysis.sides.items():
        colour = canvas.colours.of_side(side)
        for bout_times, reach in analysis.reach:
            canvas.line(bout_times, reach[side], colour, width=1)
        metres = np.concatenate([reach[side] for _, reach in analysis.reach])
        at_strikes = np.interp(gait.heel_strikes, times, metres)
        canvas.dots(gait.heel_strikes, at_strikes, colour, side.capitalize(), size=8)
    canvas.limit(x=(0, float(times[-1])))


def draw_curves(
    canvas: Canvas, angle: Angle, analysis: GaitAnalysis, other: GaitAnalysis | None = None
) -> None:
    """Each side's mean with a band of one standard deviation, and `other`'s means dashed."""
    if not any(angle in gait.curves for gait in analysis.sides.values()):
        canvas.say("This recording has no shoulders or elbows.")
        return
    canvas.describe(_TITLES[angle], "% of the cycle", "Degrees")
    canvas.name_ticks("bottom", ["0", "50", "100"], [0, 50, 100])
    for side in Side:
        colour = canvas.colours.of_side(side)
        if curve := analysis.sides[side].curves.get(angle):
            if curve.deviation is not None:
                canvas.band(CYCLE_PERCENT, curve.mean, curve.deviation, translucent(colour, 0.2))
            canvas.line(CYCLE_PERCENT, curve.mean, colour, side.capitalize())
        if other and (curve := other.sides[side].curves.get(angle)):
            canvas.line(CYCLE_PERCENT, curve.mean, colour, width=1.5, dash=1)
    if other:
        canvas.line([], [], canvas.colours.muted, "Compared", dash=1)
    canvas.limit(x=(0, 100))


def draw_across_recordings(
    canvas: Canvas,
    parameter: Parameter | str,
    analyses: Sequence[GaitAnalysis | None],
    shown: int,
) -> None:
    """A parameter's sides, or "cadence" or "speed", with a band behind the recording `shown`."""
    numbers = np.arange(1, len(analyses) + 1)
    if isinstance(parameter, Parameter):
        title, unit = parameter.title, parameter.unit
        series = [
            (
                side.capitalize(),
                canvas.colours.of_side(side),
                [each and each.sides[side].values[parameter.key] for each in analyses],
            )
            for side in Side
        ]
    else:
        title, unit = parameter.capitalize(), "m/s" if parameter == "speed" else "steps a minute"
        values = [each and getattr(each, parameter) for each in analyses]
        series = [("", canvas.colours.accent_text, values)]
    table = np.array([values for _, _, values in series], float)
    if np.isnan(table).all():
        canvas.say("None of this person's recordings shows that.")
        return
    canvas.describe(f"{title} ({unit}) in each recording", "Recording")
    ticks = numbers[:: 1 + (len(numbers) - 1) // _MOST_TICKS].tolist()
    canvas.name_ticks("bottom", [str(each) for each in ticks], ticks)
    low, high = float(np.nanmin(table)), float(np.nanmax(table))
    margin = 0.1 * max(high - low, abs(high) / 2, 0.1)
    low, high = low - margin, high + margin
    for (name, colour, _), row in zip(series, table, strict=True):
        known = np.isfinite(row)
        canvas.line(numbers, row, translucent(colour, 0.5), width=1)
        canvas.dots(numbers[known], row[known], colour, name)
    band = translucent(canvas.colours.faint, 0.25)
    canvas.bars(band, "This one", x=[shown + 1], width=0.6, y0=[low], y1=[high])
    canvas.limit((0.5, len(analyses) + 0.5), (low, high))
