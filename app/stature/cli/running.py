"""From the program's arguments to the window or a command, and from an error to its message."""

import os
import sys

from stature.cli.console import set_encodings
from stature.cli.wildcards import expand_home
from stature.cli.window import chosen_gallery, open_window
from stature.log import explain_error
from stature.tuning import quick_imports

GALLERY_VARIABLE = "STATURE_DB"


def run() -> None:
    set_encodings()
    try:
        _dispatch(expand_home(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        from stature.cli.output import complain

        complain(explain_error(error))
        sys.exit(1)


def _dispatch(arguments: list[str]) -> None:
    """The window does not wait for the commands, which take a seventh of its start to load."""
    match arguments:
        case []:
            open_window(chosen_gallery(os.environ.get(GALLERY_VARIABLE)))
        case ["--db", db]:
            open_window(chosen_gallery(db))
        case _:
            with quick_imports():
                from stature.cli.app import make_app

                app = make_app(arguments)

            app(arguments, prog_name="stature")  # given arguments, Typer expands none
