"""`stature identify`."""

from typing import Annotated

import typer

from stature.cli import options
from stature.cli.output import Output, person_fields
from stature.errors import FileError
from stature.formats import ReadOptions, find_files
from stature.gallery.identification import Answer, Question, identify_files
from stature.gallery.people import find_person, id_of
from stature.gallery.recognition import Recogniser
from stature.skeleton.quality import describe_dropped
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
    body: options.Body = None,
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
    question = Question(claimed, seconds, body, lambda _: reading)
    with Output(as_json) as output:
        for answer in identify_files(recogniser, find_files(paths), question, output.progress):
            if isinstance(answer, FileError):
                output.bad_file(answer)
            else:
                _show(output, answer)


def _show(output: Output, answer: Answer) -> None:
    found = answer.identification
    fields = {
        "file": answer.source,
        "body": answer.recording.body_id,
        "method": found.method,
        "decision": found.decision,
        **person_fields(found.person),
        "claimed_id": id_of(found.claimed),
        "reason": found.verdict.reason,
        "check_score": found.verdict.score,
        "check_threshold": found.verdict.threshold,
        "candidates": [
            {**person_fields(each.person), "score": each.score} for each in found.candidates
        ],
        "faces": found.evidence.get("faces", 0),
        "dropped": answer.recording.dropped,
        "result_id": answer.result_id,
    }
    body = f", body {answer.recording.body_id}" if answer.has_company else ""
    lines = [
        f"{answer.source}{body}: {found.headline}",
        found.explanation,
    ]
    if answer.recording.dropped:
        lines.append(sentence(describe_dropped(answer.recording.dropped)))
    lines += [
        f"{each.score:6.1%}  {each.person.label}" for each in found.candidates[:_CANDIDATES_IN_TEXT]
    ]
    output.row(fields, "\n  ".join(lines))
    for error in answer.skipped_pictures:
        output.note(f"Skipped {error}")
