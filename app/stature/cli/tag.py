"""`stature tag`."""

from typing import Annotated

import typer

from stature.cli import options
from stature.cli.output import Output
from stature.errors import StatureError
from stature.tags import show_tags
from stature.words import count_of


def tag(
    context: typer.Context,
    tags: Annotated[
        list[str] | None, typer.Argument(metavar="KEY=VALUE", help="KEY= takes a tag away.")
    ] = None,
    person: Annotated[str | None, typer.Option(metavar="NAME", help="Only theirs.")] = None,
    person_id: options.PersonId = None,
    ids: Annotated[
        list[int] | None, typer.Option("--recording", metavar="N", help="Only this one; repeat it.")
    ] = None,
    where: options.Where = None,
    everything: Annotated[bool, typer.Option("--all", help="Tag every recording.")] = False,
    as_json: options.Json = False,
) -> None:
    """List enrolled recordings with their tags, or set tags on them."""
    gallery = options.api_gallery(context)
    found = gallery.recordings(person, person_id=person_id, where=options.parse_choices(where))
    chosen = {each.recording_id for each in found}
    if ids and (missing := set(ids) - chosen):
        raise StatureError(f"there is no recording {min(missing)} among those asked for")
    chosen = set(ids or chosen)
    if tags:
        if not (person or person_id or ids or where or everything):
            raise StatureError("say which recordings: --person, --recording, --where or --all")
        gallery.tag(chosen, options.parse_assignments(tags))
    with Output(as_json) as output:
        for each in gallery.recordings():
            if each.recording_id in chosen:
                text = f"{each.recording_id:5}  {each.person}  {each.file}  {show_tags(each.tags)}"
                output.row(each.as_dict(), text.rstrip())
        output.note(count_of(len(chosen), "recording"))
