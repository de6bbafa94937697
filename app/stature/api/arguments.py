"""Checking what a script passes, once, at the boundary."""

import math
import os
from collections.abc import Iterable
from pathlib import Path

from stature.errors import StatureError, choose
from stature.formats import HeldRecording, RecordingFile, find_files
from stature.formats.archives import CODE_PAGES
from stature.identifiers import Strictness
from stature.skeleton import Recording

StrPath = str | os.PathLike[str]
Walks = StrPath | Recording | Iterable[StrPath | Recording]
"""A file, folder, zip or recording, or several."""
BodyIds = str | int | Iterable[str | int] | None


def as_files(walks: Walks, zip_names: str | None = None) -> list[RecordingFile]:
    code_page, files = as_code_page(zip_names), list[RecordingFile]()
    several = [walks] if isinstance(walks, str | os.PathLike | Recording) else walks
    for number, each in enumerate(several, 1):
        if isinstance(each, Recording):
            files.append(HeldRecording(Path("in memory", f"recording {number}"), recording=each))
        elif isinstance(each, str | os.PathLike):
            files += find_files([each], code_page)
        else:
            raise TypeError(
                f"`walks` takes paths and recordings, not {type(each).__name__}; "
                "for arrays, see stature.recording_from_arrays"
            )
    return files


def as_code_page(zip_names: str | None) -> str | None:
    return choose("zip_names", zip_names, {each: each for each in CODE_PAGES})


def as_body_ids(body: BodyIds) -> list[str]:
    if body is None:
        return []
    return [str(body)] if isinstance(body, str | int) else [str(each) for each in body]


def as_strictness(name: str | None) -> Strictness | None:
    return choose("strictness", name, {each: each for each in Strictness})


def check_seconds(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise StatureError(f"`seconds` must be a number above 0, not {seconds}")
