"""An analysis as rows of a table, for every kind of export."""

from collections.abc import Iterator

from stature.features.gait_analysis.analysis import GaitAnalysis
from stature.features.gait_analysis.angles import CYCLE_PERCENT
from stature.features.gait_analysis.parameters import PARAMETERS, plain
from stature.skeleton import Side

PARAMETER_COLUMNS = (
    *("cadence", "speed", "steps"),
    *(f"{part}_{each.key}" for each in PARAMETERS for part in (*Side, "symmetry")),
    *(f"{side}_heel_strikes" for side in Side),
    *("tilt", "note"),
)
CURVE_COLUMNS = ("angle", "side", "cycles", "percent", "mean", "deviation")


def parameter_row(analysis: GaitAnalysis) -> list[object]:
    """The cells under `PARAMETER_COLUMNS`. A side's heel strikes share one, with spaces between."""
    sides = [analysis.sides[side] for side in Side]
    parts = [*(side.values for side in sides), analysis.symmetry]
    return [
        *(plain(analysis.cadence), plain(analysis.speed), analysis.steps),
        *(plain(part[each.key]) for each in PARAMETERS for part in parts),
        *(" ".join(f"{time:.3f}" for time in side.heel_strikes) for side in sides),
        *(plain(analysis.tilt), analysis.note or None),
    ]


def curve_rows(analysis: GaitAnalysis) -> Iterator[list[object]]:
    """The rows under `CURVE_COLUMNS`: one for each angle, side and percent of the cycle."""
    for side, gait in analysis.sides.items():
        for angle, curve in gait.curves.items():
            mean, deviation = curve.mean, curve.deviation
            for at in CYCLE_PERCENT.tolist():
                spread = None if deviation is None else plain(deviation[at])
                yield [angle.value, side.value, len(curve.cycles), at, plain(mean[at]), spread]
