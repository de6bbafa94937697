"""Errors whose message is written for the user and is shown without a traceback."""

from pathlib import PurePath


class StatureError(Exception):
    """Something the user can understand and act on."""


class FileError(StatureError):
    """A file that cannot be used, and why."""

    def __init__(self, path: PurePath | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class InsufficientDataError(StatureError):
    """Data that is valid but holds too little for what was asked of it."""


def cause_of(error: StatureError) -> str:
    """The message without the file's name, for where the file is already named."""
    return error.cause if isinstance(error, FileError) else str(error)
