"""`stature train`."""

from typing import Annotated

import typer

from stature.cli import options
from stature.cli.output import Output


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
    gallery, values = options.api_gallery(context), options.parse_assignments(settings)
    with Output(as_json) as output:
        for model in gallery.train(
            method, values, seed=seed, activate=activate, progress=output.progress
        ):
            output.row(model.as_dict(), str(model))
