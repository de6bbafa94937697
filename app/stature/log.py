"""A record of unexpected errors, for bug reports."""

import faulthandler
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import TextIO

from platformdirs import user_log_path

from stature.errors import StatureError

_LARGEST_LOG_BYTES = 1_000_000
_IN_A_CHILD = "In a child process:\n"


def explain_error(error: BaseException) -> str:
    """What to tell the user. An unexpected error is also logged, by where it came from.

    The log leaves out the error's message, which might quote a name or a file. So it never holds
    anything that erasing a person would have to remove.
    """
    if isinstance(error, StatureError):
        return str(error)
    summary = f"Something went wrong that Stature did not expect ({type(error).__name__}: {error})."
    try:
        return f"{summary} Details for a bug report are in {_append_to_log(error)}"
    except OSError:
        return summary


def log_path() -> Path:
    return user_log_path("Stature", appauthor=False) / "stature.log"


def keep_traceback(error: BaseException) -> None:
    """Let an error's traceback survive being sent to another process, which pickling drops."""
    error.add_note(_IN_A_CHILD + "".join(traceback.format_tb(error.__traceback__)))


def log_hard_crashes() -> None:
    """Have a child process write where it was, should native code bring it down."""
    with suppress(OSError):
        faulthandler.enable(_open_log(), all_threads=False)


def _open_log() -> TextIO:
    path = log_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    return path.open("a" if path.stat().st_size < _LARGEST_LOG_BYTES else "w", encoding="utf-8")


def _append_to_log(error: BaseException) -> Path:
    heading = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} Stature {version('stature')}"
    with _open_log() as log:
        print(heading, type(error).__qualname__, file=log)
        traceback.print_tb(error.__traceback__, file=log)
        notes = getattr(error, "__notes__", ())
        log.writelines(note for note in notes if note.startswith(_IN_A_CHILD))
    return log_path()
