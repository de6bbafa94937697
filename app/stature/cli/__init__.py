"""The command line: thin commands over `gallery`, `live` and `evaluation`."""

import multiprocessing
import os


def main() -> None:
    multiprocessing.freeze_support()
    # Whatever Stature writes is about real people: galleries, exports and reports alike.
    os.umask(0o077)
    # Training's child processes import this module again, and should not pay for the commands.
    from stature.cli.app import run

    run()
