"""Zip archives, which are read in place and never unpacked to disk."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from stature.errors import StatureError
from stature.formats import limits

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, KeyError)


@contextmanager
def open_zip(source: Path | BinaryIO, kind: str = "zip archive") -> Iterator[zipfile.ZipFile]:
    """An archive whose faults, also those met in reading it, are raised as `StatureError`."""
    try:
        with zipfile.ZipFile(source) as archive:
            yield archive
    except _DAMAGE as error:
        raise StatureError(f"the {kind} is damaged or cut short") from error
    except RuntimeError as error:
        raise StatureError(
            f"the {kind} has a password or an unusual compression; unpack it first"
        ) from error


def list_members(path: Path) -> list[str]:
    with open_zip(path) as archive:
        entries = [
            entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))
        ]
    limits.check_count(len(entries), limits.MAX_ARCHIVE_FILES, "files")
    unpacked = sum(entry.file_size for entry in entries)
    limits.check_size(unpacked, limits.MAX_ARCHIVE_BYTES, "unpacks to")
    return [entry.filename for entry in entries]


def read_member(path: Path, member: str) -> bytes:
    with open_zip(path) as archive:
        size = archive.getinfo(member).file_size
        limits.check_size(size, limits.MAX_FILE_BYTES, "unpacks to")
        with archive.open(member) as stream:
            return stream.read(size)
