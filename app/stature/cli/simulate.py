"""`stature simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from stature.cli import options
from stature.cli.output import Output
from stature.gallery import write_simulated_walks
from stature.skeleton import KINECT_V2, LAYOUTS
from stature.words import count_of


def simulate(
    folder: Annotated[Path, typer.Argument(help="Gets one folder for each person.")],
    people: Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="How many.")] = 8,
    walks: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="For each person.")] = 4,
    seconds: Annotated[int, typer.Option(metavar="S", min=1, max=3600, help="For each walk.")] = 8,
    first: Annotated[
        int,
        typer.Option(
            metavar="N", min=1, help="The first person's number, which decides their body."
        ),
    ] = 1,
    layout: options.LayoutOption = None,
    as_json: options.Json = False,
) -> None:
    """Write walks of simulated people to try things on."""
    numbers, takes = range(first, first + people), range(1, walks + 1)
    with Output(as_json) as output:
        paths = write_simulated_walks(
            folder,
            numbers,
            takes,
            seconds,
            LAYOUTS[layout] if layout else KINECT_V2,
            output.progress,
        )
        for path in paths:
            output.row({"file": str(path), "simulated": True})
        written = count_of(len(paths), "simulated walk")
        output.note(f"Wrote {written} of {count_of(people, 'person')} to {folder}")
