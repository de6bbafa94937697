"""`stature.gait`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, Unpack

from stature.api.arguments import BodyIds, Walks, as_body_ids, as_files
from stature.api.results import Described
from stature.api.tables import Results, raise_or_warn
from stature.errors import FileError, StatureError, cause_of
from stature.features.gait_analysis import CAUTION, PARAMETERS, GaitAnalysis, SideGait
from stature.features.gait_analysis.parameters import plain, show_index
from stature.features.gait_analysis.tables import (
    CURVE_COLUMNS,
    PARAMETER_COLUMNS,
    curve_rows,
    parameter_row,
)
from stature.formats import OptionsLookup, ReadArguments, ReadOptions, RecordingFile
from stature.progress import Progress, counted, silent
from stature.skeleton import Side
from stature.tracking import choose_walker, follow_bodies
from stature.words import count_of, sentence

_UNITS = {
    "cadence": "steps/min",
    "speed": "m/s",
    **{each.key: each.unit.replace("°", "deg") for each in PARAMETERS},
    "symmetry": "%",
    "heel_strikes": "s",
    "tilt": "deg",
}


@dataclass(frozen=True, repr=False)
class GaitResult(Described):
    """One walk's gait.

    Attributes:
        cadence, speed: Steps a minute, and metres a second.
        left, right: Each side's `step_time`, `step_length`, `stance_share`, `hip_range`,
            `knee_range` and `arm_range`, in `units`; its `heel_strikes`, and how many `cycles`.
        symmetry: For each of those six, left minus right as a percentage of their mean.
        tilt: By how much the floor was levelled.
    """

    shown = ("file", "cadence", "speed")

    file: str
    body: str
    cadence: float
    speed: float
    steps: int
    left: dict[str, Any]
    right: dict[str, Any]
    symmetry: dict[str, float | None]
    tilt: float
    note: str | None
    units: dict[str, str]
    _analysis: GaitAnalysis

    @classmethod
    def of(cls, file: str, body: str, analysis: GaitAnalysis) -> Self:
        return cls(
            text="\n  ".join([file, *_describe(analysis)]),
            file=file,
            body=body,
            cadence=round(analysis.cadence, 4),
            speed=round(analysis.speed, 4),
            steps=analysis.steps,
            left=_side_fields(analysis.sides[Side.LEFT]),
            right=_side_fields(analysis.sides[Side.RIGHT]),
            symmetry={key: plain(value) for key, value in analysis.symmetry.items()},
            tilt=round(analysis.tilt, 4),
            note=analysis.note or None,
            units=dict(_UNITS),
            _analysis=analysis,
        )

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in super().as_dict().items() if name != "_analysis"}

    def as_row(self) -> dict[str, Any]:
        return self._labelled(PARAMETER_COLUMNS, parameter_row(self._analysis))

    def curves(self) -> list[dict[str, Any]]:
        """The `mean` and `deviation` in degrees, by `angle`, `side` and `percent` of the cycle."""
        return [self._labelled(CURVE_COLUMNS, row) for row in curve_rows(self._analysis)]

    def _labelled(self, columns: Sequence[str], cells: Sequence[object]) -> dict[str, Any]:
        return {"file": self.file, "body": self.body, **dict(zip(columns, cells, strict=True))}


def gait(
    walks: Walks,
    *,
    body: BodyIds = None,
    zip_names: str | None = None,
    progress: Progress = silent,
    on_result: Callable[[GaitResult | FileError], object] | None = None,
    **reading: Unpack[ReadArguments],
) -> Results[GaitResult]:
    """Measure each walk's gait, side by side. Stature is no medical device.

    Args:
        body: Which of a file's bodies; by default, its main walker.
        on_result: Takes each result and error as it comes. No file's error is then raised or
            warned of.
    """
    options, results = ReadOptions.parse(**reading), Results[GaitResult](notes=[CAUTION])
    for result in analyse_files(as_files(walks, zip_names), lambda _: options, body, progress):
        results.add(result, on_result)
    if not on_result:
        raise_or_warn(results.errors, any_usable=bool(results))
    return results


def analyse_files(
    files: Sequence[RecordingFile], options_of: OptionsLookup, body: BodyIds, progress: Progress
) -> Iterator[GaitResult | FileError]:
    wanted = as_body_ids(body)
    for file in counted(files, "Measuring", progress):
        try:
            walk = choose_walker(follow_bodies(file.read(options_of(file))), wanted).recording
            yield GaitResult.of(str(file.path), walk.body_id, GaitAnalysis.of(walk))
        except StatureError as error:
            yield FileError(file.path, cause_of(error))


def _side_fields(side: SideGait) -> dict[str, Any]:
    return {key: plain(value) for key, value in side.values.items()} | {
        "heel_strikes": [plain(time) for time in side.heel_strikes],
        "cycles": side.cycles,
    }


def _describe(analysis: GaitAnalysis) -> Iterator[str]:
    pace = f"{analysis.cadence:.0f} a minute, {analysis.speed:.2f} m/s"
    yield f"{count_of(analysis.steps, 'step')}, {pace}"
    line = "{:<12}{:>8}{:>8}{:>10}".format
    yield line("", "Left", "Right", "Symmetry")
    for each in PARAMETERS:
        values = (each.show(analysis.sides[side].values[each.key]) for side in Side)
        yield line(each.title, *values, show_index(analysis.symmetry[each.key]))
    if analysis.note:
        yield sentence(analysis.note)
