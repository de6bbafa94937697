"""`stature identify` and `stature confirm`."""

from functools import partial
from typing import Annotated

import typer

from stature.api.results import IdentifyResult
from stature.cli import options
from stature.cli.output import Output
from stature.cli.reading import with_reading_options
from stature.errors import FileError
from stature.formats import ReadArguments


@with_reading_options
def identify(
    context: typer.Context,
    paths: options.Paths,
    method: options.Method = None,
    seconds: options.Seconds = None,
    claim: Annotated[
        str | None, typer.Option(metavar="NAME", help="Check that it is this person.")
    ] = None,
    person_id: options.PersonId = None,
    strictness: options.StrictnessOption = None,
    closed_set: options.ClosedSet = False,
    truth: Annotated[
        bool,
        typer.Option("--truth", help="Review each result by who its folder or name says it is."),
    ] = False,
    pattern: options.Pattern = None,
    manifest: options.ManifestOption = None,
    tags: options.TagOption = None,
    bodies: options.Bodies = None,
    *,
    reading: ReadArguments,
    as_json: options.Json = False,
) -> None:
    """Say who is in each file, or that they are unknown."""
    gallery = options.api_gallery(context)
    with Output(as_json) as output:
        results = gallery.identify(
            paths,
            method=method,
            claim=claim,
            person_id=person_id,
            seconds=seconds,
            strictness=strictness,
            closed_set=closed_set,
            truth=truth,
            pattern=pattern,
            manifest=manifest,
            tags=options.parse_assignments(tags),
            body=bodies,
            progress=output.progress,
            on_result=partial(_show, output),
            **reading,
        )
        for note in results.notes:
            output.note(note)


def confirm(
    context: typer.Context,
    result_id: Annotated[int, typer.Argument(metavar="RESULT", help="As `identify` gave it.")],
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who it was, if not the person asked about.")
    ] = None,
    person_id: options.PersonId = None,
    as_json: options.Json = False,
) -> None:
    """Answer yes to "Is it X?": add that visit to X, who is then easier to recognise."""
    added = options.api_gallery(context).confirm(result_id, person=person, person_id=person_id)
    text = f"{added.file}: added to {added.person}" if added.status == "enrolled" else str(added)
    Output(as_json).row({"result_id": result_id, **added.as_dict()}, text)


def _show(output: Output, result: IdentifyResult | FileError) -> None:
    if isinstance(result, FileError):
        output.bad_file(result)
        return
    text = str(result)
    if result.near_miss and result.result_id:
        text += f" If so, `stature confirm {result.result_id}` adds this visit."
    output.row(result.as_dict(), text)
    for error in result.skipped_pictures:
        output.note(f"Skipped {error}")
