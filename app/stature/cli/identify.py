"""`stature identify` and `stature confirm`."""

from typing import Annotated

import typer

from stature.cli import options
from stature.cli.output import Output, person_fields
from stature.errors import FileError
from stature.formats import ReadOptions, find_files
from stature.gallery import (
    SOMEONE_ELSE,
    Enrollee,
    IdentifiedBody,
    ProbeOptions,
    Recogniser,
    confirm_suggestion,
    describe_handling,
    enrol_probe,
    find_person,
    headline,
    id_of,
    identify_files,
    load_result,
    percentages,
    reason_sentence,
)
from stature.words import sentence

_CANDIDATES_IN_TEXT = 3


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
    bodies: options.Bodies = None,
    layout: options.LayoutOption = None,
    units: options.UnitsOption = None,
    up: options.UpOption = None,
    frame_rate: options.FrameRate = None,
    joint_order: options.JointOrderOption = None,
    as_json: options.Json = False,
) -> None:
    """Say who is in each file, or that they are unknown."""
    gallery = options.gallery_of(context)
    recogniser = Recogniser(gallery, method, strictness)
    claimed = (
        None if claim is None and person_id is None else find_person(gallery, claim, person_id)
    )
    reading = ReadOptions(layout, units, up, frame_rate, joint_order)
    question = ProbeOptions(claimed, seconds, bodies or (), lambda _: reading)
    with Output(as_json) as output:
        for answer in identify_files(recogniser, find_files(paths), question, output.progress):
            if isinstance(answer, FileError):
                output.bad_file(answer)
            else:
                _show(output, answer)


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
    gallery = options.gallery_of(context)
    if person is None and person_id is None:
        outcome = confirm_suggestion(gallery, result_id)
    else:
        chosen = find_person(gallery, person, person_id)
        outcome = enrol_probe(
            gallery, load_result(gallery, result_id), Enrollee(chosen.name, chosen.id)
        )
    assert outcome.person is not None
    fields = {
        **person_fields(outcome.person),
        "status": outcome.status,
        "recording_id": outcome.recording_id,
    }
    with Output(as_json) as output:
        output.row(
            {"result_id": result_id, "file": outcome.source, **fields},
            f"{outcome.source}: {outcome.remark or f'added to {outcome.person.label}'}",
        )


def _show(output: Output, answer: IdentifiedBody) -> None:
    found, remarks = answer.identification, describe_handling(answer)
    near_miss = found.near_miss.person if found.near_miss else None
    fields = {
        "file": answer.source,
        "body": answer.recording.body_id,
        "method": found.method,
        "decision": found.decision,
        **person_fields(found.person),
        "claimed_id": id_of(found.claimed),
        "reason": found.reason,
        "check_score": found.verdict.score,
        "check_threshold": found.verdict.threshold,
        "candidates": [
            {**person_fields(each.person), "score": each.score, "chance": each.chance}
            for each in found.candidates
        ],
        "already_enrolled": found.is_of_enrolled_walk,
        "someone_else": found.someone_else,
        "near_miss": near_miss and near_miss.name,
        "near_miss_id": id_of(near_miss),
        "faces": found.evidence.get("faces", 0),
        "dropped": answer.recording.dropped,
        "note": remarks or None,
        "result_id": answer.result_id,
    }
    body = f", body {answer.recording.body_id}" if answer.has_company else ""
    lines = [
        f"{answer.source}{body}: {headline(found)}",
        reason_sentence(found),
    ]
    if remarks:
        lines.append(sentence(remarks))
    lines += [
        f"{percent:3}%  {person.label if person else SOMEONE_ELSE}"
        for person, percent in percentages(found, _CANDIDATES_IN_TEXT)
    ]
    if near_miss and answer.result_id:
        lines.append(
            f"Is it {near_miss.label}? If so, `stature confirm {answer.result_id}` adds this visit."
        )
    output.row(fields, "\n  ".join(lines))
    for error in answer.skipped_pictures:
        output.note(f"Skipped {error}")
