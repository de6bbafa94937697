"""Commands that look after a gallery."""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from stature.cli import options
from stature.cli.output import Output, person_fields
from stature.errors import StatureError
from stature.gallery import (
    GalleryError,
    GalleryStore,
    Person,
    ResultFilter,
    advice,
    check_gallery,
    erase_people,
    export_features,
    export_gait,
    export_gait_curves,
    export_recordings,
    export_results,
    find_person,
    fold_name,
    load_personal_data,
    restore_backup,
    write_personal_copy,
)
from stature.gui.system import check_qt_libraries
from stature.tags import tidy_filter
from stature.words import count_of


class Exportable(StrEnum):
    RECORDINGS = auto()
    TRC = auto()
    FEATURES = auto()
    RESULTS = auto()
    GAIT = auto()
    GAIT_CURVES = "gait-curves"
    PERSON = auto()


def people(context: typer.Context, as_json: options.Json = False) -> None:
    """List who is enrolled."""
    profiles, absent = [], ""
    try:
        profiles = list(options.api_gallery(context).people())
    except GalleryError as error:
        if not error.is_missing:
            raise
        absent = ", which does not exist yet"
    with Output(as_json) as output:
        for each in profiles:
            output.row(each.as_dict())
        if profiles:
            rows = (
                [
                    each.person_id,
                    each.person,
                    each.recordings,
                    round(each.seconds),
                    each.enrolled_at[:10],
                    each.consented_on or "-",
                    "visitor" if each.visitor else "",
                ]
                for each in profiles
            )
            output.table(["Id", "Name", "Recordings", "Seconds", "Enrolled", "Consent", ""], rows)
        output.note(f"{count_of(len(profiles), 'person')} in {context.obj}{absent}")


def check(context: typer.Context, as_json: options.Json = False) -> None:
    """List recordings that look misfiled or badly tracked, and people who look like one."""
    gallery = options.gallery_of(context)
    with Output(as_json) as output:
        findings = check_gallery(gallery, output.progress)
        for each in findings:
            other, recording = person_fields(each.other), each.recording
            fields = {
                "finding": each.concern,
                "file": recording and recording.source,
                "recording_id": recording and recording.id,
                **person_fields(each.person),
                "other": other["person"],
                "other_id": other["person_id"],
                "reason": each.reason,
            }
            subject = (
                f"{recording.source}, filed under {each.person.label}:"
                if recording
                else each.person.label
            )
            output.row(fields, f"{subject} {each.reason}")
        output.note(f"{count_of(len(findings), 'finding')}. {advice(gallery) or ''}".strip())


def export(
    context: typer.Context,
    what: Annotated[Exportable, typer.Argument(case_sensitive=False)],
    path: Annotated[
        Path,
        typer.Argument(help="A folder for recordings or trc, a zip for a person, or a CSV file."),
    ],
    where: options.Where = None,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose data; with `person` alone.")
    ] = None,
    person_id: options.PersonId = None,
    as_json: options.Json = False,
) -> None:
    """Write recordings as CSV or TRC, measures, results or gait as CSV, or a person's zip."""
    if (what is Exportable.PERSON) != (person is not None or person_id is not None):
        raise typer.BadParameter(
            "`export person` needs it, and no other export takes it", param_hint="--person"
        )
    gallery = options.gallery_of(context)
    wanted = tidy_filter(options.parse_choices(where))
    with Output(as_json) as output:
        if what is Exportable.PERSON:
            count, noun = (
                _export_person(gallery, find_person(gallery, person, person_id), path),
                "recording",
            )
        elif what in (Exportable.RECORDINGS, Exportable.TRC):
            as_trc = what is Exportable.TRC
            count, noun = (
                export_recordings(gallery, path, output.progress, where=wanted, as_trc=as_trc),
                "recording",
            )
        elif what is Exportable.FEATURES:
            count, noun = export_features(gallery, path, output.progress, wanted), "row"
        elif what in (Exportable.GAIT, Exportable.GAIT_CURVES):
            write = export_gait if what is Exportable.GAIT else export_gait_curves
            count, noun = write(gallery, path, output.progress, where=wanted), "row"
        else:
            count = export_results(gallery, path, output.progress, ResultFilter(tags=wanted))
            noun = "row"
        output.row({"file": str(path), "count": count}, f"Wrote {count_of(count, noun)} to {path}")


def _export_person(gallery: GalleryStore, person: Person, path: Path) -> int:
    check_qt_libraries()
    from stature.reports.headless import render_report
    from stature.reports.html.person import person_report

    data = load_personal_data(gallery, person.id)
    write_personal_copy(data, render_report(person_report(data)), path)
    return len(data.walks)


def erase(
    context: typer.Context,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Whom to erase.")
    ] = None,
    ids: Annotated[
        list[int] | None,
        typer.Option("--id", metavar="N", help="Which of two people with one name; or alone."),
    ] = None,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Remove people and everything about them, for good."""
    gallery = options.gallery_of(context)
    chosen = [find_person(gallery, person_id=person_id) for person_id in ids or ()]
    picked = {fold_name(person.name) for person in chosen}
    if names and not picked <= set(map(fold_name, names)):
        raise StatureError("an --id belongs to someone who has none of the names given")
    chosen += [find_person(gallery, name) for name in names or () if fold_name(name) not in picked]
    doomed = list(dict.fromkeys(chosen))
    if not doomed:
        raise StatureError("name at least one person to erase")
    if not yes:
        labels = ", ".join(person.label for person in doomed)
        typer.confirm(f"Erase {labels}? This cannot be undone", abort=True, err=True)
    with Output(as_json) as output:
        erase_people(gallery, [person.id for person in doomed], output.progress)
        for person in doomed:
            output.row({**person_fields(person), "status": "erased"}, f"Erased {person.label}")


def backup(
    context: typer.Context,
    file: Path,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE.")] = False,
    as_json: options.Json = False,
) -> None:
    """Copy the gallery to one file, even while it is in use."""
    with Output(as_json) as output:
        options.api_gallery(context).backup(file, overwrite=overwrite, progress=output.progress)
        output.row({"file": str(file)}, f"Backed up to {file}")


def restore(
    context: typer.Context, file: Path, yes: options.Yes = False, as_json: options.Json = False
) -> None:
    """Replace the gallery's content with a backup's."""
    if not yes and file.is_file():
        question = f"Replace {context.obj} with {file}, and bring back anyone erased since?"
        typer.confirm(question, abort=True, err=True)
    with Output(as_json) as output:
        previous = restore_backup(context.obj, file, output.progress)
        text = f"Restored {file}"
        if previous:
            text += f". What the gallery held before is in {previous}"
        output.row({"file": str(file), "previous": previous and str(previous)}, text)
