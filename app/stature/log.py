"""A record of unexpected errors, for bug reports."""

import traceback
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_log_path

from stature.errors import StatureError

_LARGEST_LOG_BYTES = 1_000_000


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


def _append_to_log(error: BaseException) -> Path:
    path = log_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    heading = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} Stature {version('stature')}"
    with path.open(
        "a" if path.stat().st_size < _LARGEST_LOG_BYTES else "w", encoding="utf-8"
    ) as log:
        print(heading, type(error).__qualname__, file=log)
        traceback.print_tb(error.__traceback__, file=log)
    return path
