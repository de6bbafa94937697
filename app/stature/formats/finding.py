"""Finding recordings among files, folders and zip archives."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stature.errors import FileError, StatureError
from stature.formats.archives import list_members
from stature.formats.files import FrameSeries, RecordingFile, blamed_on, natural_order
from stature.formats.reading import READERS
from stature.formats.series import LARGEST_FRAME_BYTES, holds_one_frame
from stature.formats.series_names import FEWEST_FILES, find_series
from stature.formats.videos import is_unexported_video

_CLUTTER = re.compile(
    r"""^(\.|~\$|__macosx$|thumbs\.db$|desktop\.ini$|(read_?me|licen[cs]e|copying)([^a-z]|$))
    | ^manifest\. | profile\.json$
    | \.(licen[cs]e|md|pdf|docx?|html?|png|jpe?g|gif|bmp|tiff?|p[gp]m|webp|heic)$
    | \.(avi|mp4|mkv|mov|xef|py|m|db(-wal|-shm)?|backup)$""",
    re.IGNORECASE | re.VERBOSE,
)
_PROBES = 3
_LARGEST_UNREAD_FRAME = 16_000
"""Bytes. Larger files that cannot be read are more likely whole recordings."""


def find_files(
    paths: Iterable[str | os.PathLike[str]], code_page: str | None = None
) -> list[RecordingFile]:
    """The files that `paths` name or hold, with those of each folder or zip in natural order.

    Files that hold a frame each are one entry. Never raises: a path that yields nothing gives one
    entry, whose `read` says why.

    Args:
        code_page: For the names in zips that do not say how they are spelt.
    """
    READERS.try_foreign()  # a broken one is reported now, as worker processes report nothing
    files = []
    for path in map(Path, paths):
        files += list(_search(path)) or [RecordingFile(path, fault="it holds no recordings")]
    files = _with_frames_joined(files)
    return [replace(file, code_page=code_page) for file in files] if code_page else files


def _search(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[RecordingFile]:
    try:
        with blamed_on(path):
            if path.is_dir():
                # A link to a folder further up would lead round in a circle.
                if (folder := path.resolve()) not in above:
                    for child in sorted(path.iterdir(), key=natural_order):
                        is_clutter = _CLUTTER.search
                        if not is_clutter(child.name) or is_unexported_video(child, is_clutter):
                            yield from _search(child, above | {folder})
            elif path.suffix.lower() == ".zip" and path.is_file():
                yield from _members(path)
            else:
                yield RecordingFile(path)
    except FileError as error:
        yield RecordingFile(path, fault=error.cause)


def _members(path: Path) -> list[RecordingFile]:
    files = [RecordingFile(path, member) for member in list_members(path)]
    wanted = [f for f in files if not any(map(_CLUTTER.search, f.path.relative_to(path).parts))]
    return sorted(wanted, key=lambda file: natural_order(file.path))


def _with_frames_joined(files: Sequence[RecordingFile]) -> list[RecordingFile]:
    """The same files in the same order, but with one entry for those that are a frame each."""
    folders: defaultdict[Path, list[RecordingFile]] = defaultdict(list)
    for file in files:
        folders[file.path.parent].append(file)
    replacements: dict[RecordingFile, RecordingFile | None] = {}
    for siblings in folders.values():
        found = dict(_series_among(siblings)) if len(siblings) >= FEWEST_FILES else {}
        lengths = {len(series.files) for series, is_readable in found.items() if is_readable}
        for series, is_readable in found.items():
            replacements |= dict.fromkeys(series.files)
            # What a recorder saves beside each frame, such as the floor's plane, is no fault.
            if is_readable or len(series.files) not in lengths:
                replacements[series.files[0]] = series
    kept = (replacements.get(file, file) for file in files) if replacements else files
    return [file for file in kept if file]


def _series_among(siblings: list[RecordingFile]) -> Iterator[tuple[FrameSeries, bool]]:
    """Each series, and whether it can be read. One that cannot is then refused only once."""
    for named in find_series([file.path.name for file in siblings]):
        files = tuple(siblings[frame.index] for frame in named.frames)
        if any(file.size > LARGEST_FRAME_BYTES for file in files):
            continue
        is_small = max(file.size for file in files) <= _LARGEST_UNREAD_FRAME
        verdicts: list[bool] = []
        # The largest files surely show a body, and the most frames if any holds several.
        for file in sorted(files, key=lambda file: -file.size)[: None if is_small else _PROBES]:
            with suppress(StatureError, OSError):
                verdicts.append(holds_one_frame(file.content(LARGEST_FRAME_BYTES)))
            if not all(verdicts) or len(verdicts) == _PROBES:
                break
        if all(verdicts) and (verdicts or is_small):
            series = FrameSeries(files[0].location, files[0].member, files=files, series=named)
            yield series, bool(verdicts)
