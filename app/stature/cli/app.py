"""The `stature` command and its subcommands."""

from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from stature.cli.running import GALLERY_VARIABLE
from stature.cli.window import chosen_gallery, open_window

_HOMES = {
    "demo": "demo",
    "simulate": "simulate",
    "inspect": "inspect",
    "enroll": "enroll",
    "people": "manage",
    "tag": "tag",
    "train": "train",
    "identify": "identify",
    "confirm": "identify",
    "live": "live",
    "send": "live",
    "evaluate": "evaluate",
    "gait": "gait",
    "check": "manage",
    "export": "manage",
    "erase": "manage",
    "backup": "manage",
    "restore": "manage",
    "doctor": "doctor",
    "event": "event",
    "faces": "faces",
}
"""The module of each command, in the order of `--help`."""


def make_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """With only the command that the arguments call, if they call one, so that it starts sooner."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(stature)
    called = arguments[2:3] if arguments[:1] == ["--db"] else arguments[:1]
    for name in _HOMES.keys() & called or _HOMES:
        command = getattr(import_module(f"stature.cli.{_HOMES[name]}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(command)
    return app


def stature(
    context: typer.Context,
    db: Annotated[
        str | None,
        typer.Option(
            metavar="GALLERY",
            envvar=GALLERY_VARIABLE,
            help="A file, or postgresql://USER@HOST/DATABASE; by default, one of your own.",
        ),
    ] = None,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Enrol people from Kinect skeleton recordings and recognise them.

    Without a command, opens the window.
    """
    context.obj = chosen_gallery(db)
    if show_version:
        print(f"Stature {version('stature')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        open_window(context.obj)
