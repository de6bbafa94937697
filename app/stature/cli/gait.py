"""`stature gait`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from stature.api.gait import GaitResult, analyse_files
from stature.cli import options
from stature.cli.output import Output
from stature.cli.reading import options_for, with_reading_options
from stature.errors import FileError
from stature.features.gait_analysis import CAUTION
from stature.formats import ReadArguments, find_files, write_table
from stature.words import count_of


@with_reading_options
def gait(
    context: typer.Context,
    paths: options.Paths,
    *,
    body: options.Bodies = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a CSV row for each walk.")
    ] = None,
    curves: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the hip, knee and arm curves as CSV.")
    ] = None,
    reading: ReadArguments,
    as_json: options.Json = False,
) -> None:
    """Measure each walk's steps, joint ranges and symmetry.

    Units are seconds, metres and degrees; cadence is in steps a minute. Symmetry is left minus
    right, as a percentage of their mean. Stature is no medical device.
    """
    options_of, results = options_for(context, reading), list[GaitResult]()
    with Output(as_json) as output:
        for result in analyse_files(find_files(paths), options_of, body, output.progress):
            if isinstance(result, FileError):
                output.bad_file(result)
            else:
                results.append(result)
                output.row(result.as_dict(), str(result))
        if not results:
            return
        if table:
            _write(output, table, [each.as_row() for each in results])
        if curves:
            _write(output, curves, [row for each in results for row in each.curves()])
        output.note(CAUTION)


def _write(output: Output, path: Path, rows: list[dict[str, Any]]) -> None:
    write_table(path, list(rows[0]), (row.values() for row in rows))
    output.note(f"Wrote {count_of(len(rows), 'row')} to {path}")
