"""`stature train`."""

from dataclasses import asdict
from typing import Annotated

import typer

from stature.cli import options
from stature.cli.output import Output
from stature.errors import StatureError
from stature.gallery import (
    Recipe,
    change_preferences,
    describe_model,
    load_preferences,
    train_method,
)
from stature.identifiers import VERIFIER, make_trainable


def train(
    context: typer.Context,
    method: options.Method = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change one setting.")
    ] = None,
    seed: options.Seed = 0,
    activate: Annotated[
        bool, typer.Option("--activate", help="Make it the gallery's active method.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Fit a method, or with --method verifier the stranger check. Refits repeat the settings."""
    gallery = options.gallery_of(context)
    identifier = make_trainable(
        method or load_preferences(gallery).method, options.parse_assignments(settings)
    )
    if activate and identifier.name == VERIFIER.name:
        raise StatureError("the verifier always decides, so it cannot be made the active method")
    with Output(as_json) as output:
        for status in train_method(gallery, Recipe(identifier, seed), output.progress):
            fields = {
                "method": identifier.name,
                "layout": status.skeleton.layout.name,
                "joints": status.skeleton.joints,
                "notes": status.notes,
                "state": status.state,
                "settings": asdict(identifier),
                "seed": seed,
            }
            if training := status.training:
                fields |= {"people": training.people, "recordings": training.recordings}
                fields |= {"seconds": round(training.seconds, 3)}
            output.row(
                fields, f"{identifier.name}, {status.skeleton.title}: {describe_model(status)}"
            )
    if activate:
        change_preferences(gallery, method=identifier.name)
