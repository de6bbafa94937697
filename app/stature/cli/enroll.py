"""`stature enroll`."""

from datetime import datetime
from typing import Annotated

import typer

from stature.cli import options
from stature.cli.output import Output, complain, person_fields
from stature.errors import FileError
from stature.formats import ReadOptions, find_files
from stature.gallery import (
    Enrollee,
    Enroller,
    EnrolmentOutcome,
    EnrolmentStatus,
    Submission,
    checked_name,
    describe_enrolment,
    enrol_and_check,
    find_person,
    summarise_enrolment,
)


def enroll(
    context: typer.Context,
    paths: options.Paths,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default, each file's folder name.")
    ] = None,
    person_id: options.PersonId = None,
    new: Annotated[
        bool, typer.Option("--new", help="A different person from anyone who has this name.")
    ] = False,
    consent: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="When they consented."),
    ] = None,
    faces: Annotated[
        bool,
        typer.Option("--faces", help="Turn their faces on, and keep those pictured beside files."),
    ] = False,
    pattern: options.Pattern = None,
    zip_names: options.ZipNames = None,
    bodies: options.Bodies = None,
    layout: options.LayoutOption = None,
    units: options.UnitsOption = None,
    up: options.UpOption = None,
    frame_rate: options.FrameRate = None,
    joint_order: options.JointOrderOption = None,
    as_json: options.Json = False,
) -> None:
    """Add recordings to the gallery."""
    if consent and consent > datetime.now():
        raise typer.BadParameter("that day has not come yet", param_hint="--consent")
    gallery = options.gallery_of(context, create=True)
    if person_id is not None:
        person = find_person(gallery, person, person_id).name
    name = None if person is None else checked_name(person)
    enrollee = Enrollee(name, person_id, new, consent and consent.date(), faces)
    reading = ReadOptions(layout, units, up, frame_rate, joint_order)
    submissions = [
        Submission(file, enrollee, pattern, reading, bodies or ())
        for file in find_files(paths, zip_names)
    ]
    with Output(as_json) as output:
        outcomes: dict[int, EnrolmentOutcome] = {}
        try:
            advice = enrol_and_check(
                Enroller(gallery), submissions, outcomes.__setitem__, output.progress
            )
        finally:  # say what was enrolled, even if the run is cut short
            for outcome in outcomes.values():
                _show(output, outcome)
        output.note(f"{summarise_enrolment(outcomes.values())}\n{advice or ''}".strip())


def _show(output: Output, outcome: EnrolmentOutcome) -> None:
    fields = {**person_fields(outcome.person), "status": outcome.status}
    if outcome.person is None:
        output.bad_file(FileError(outcome.source, outcome.remark), **fields)
        return
    remark = describe_enrolment(outcome)
    verb = "enrolled as" if outcome.status is EnrolmentStatus.ENROLLED else "duplicate for"
    output.row(
        {
            "file": outcome.source,
            **fields,
            "recording_id": outcome.recording_id,
            "dropped": outcome.dropped,
            "notes": outcome.notes,
            "faces": outcome.faces,
            "warning": outcome.warning,
        },
        f"{outcome.source}: {verb} {outcome.person.label}" + (f"; {remark}" if remark else ""),
    )
    if outcome.warning:
        complain(f"warning: {outcome.source}: {outcome.warning}")
    for error in outcome.skipped_pictures:
        output.note(f"Skipped {error}")
