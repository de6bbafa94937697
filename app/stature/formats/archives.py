"""Zip archives, which are read in place and never unpacked to disk."""

import lzma
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from stature.errors import StatureError
from stature.formats import limits

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, struct.error)
_ENCRYPTED = 0x1
_LOCAL_HEADER = struct.Struct("<26xHH")


@contextmanager
def open_zip(source: Path | BinaryIO, kind: str = "zip archive") -> Iterator[zipfile.ZipFile]:
    """An archive whose faults, also those met in reading it, are raised as `StatureError`."""
    with _explained(kind), zipfile.ZipFile(source) as archive:
        yield archive


def list_members(path: Path) -> list[zipfile.ZipInfo]:
    with open_zip(path) as archive:
        members = [m for m in archive.infolist() if not m.filename.endswith(("/", "\\"))]
    limits.check_count(len(members), limits.MAX_ARCHIVE_FILES, "files")
    unpacked = sum(member.file_size for member in members)
    limits.check_size(unpacked, limits.MAX_ARCHIVE_BYTES, "unpacks to")
    return members


def read_member(path: Path, member: zipfile.ZipInfo, most_bytes: int) -> bytes:
    """Go straight to the member: listing a large archive anew for each would take hours."""
    limits.check_size(member.file_size, most_bytes, "unpacks to")
    if member.flag_bits & _ENCRYPTED:
        raise StatureError("it is protected by a password; unpack the archive first")
    with _explained("zip archive"), path.open("rb") as stream:
        stream.seek(member.header_offset)
        name_and_extras = sum(_LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size)))
        stream.seek(name_and_extras, os.SEEK_CUR)
        return zipfile.ZipExtFile(stream, "r", member).read(member.file_size)


@contextmanager
def _explained(kind: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise StatureError(f"the {kind} is damaged or cut short") from error
    except RuntimeError as error:
        raise StatureError(f"the {kind} is packed in an unusual way; save it again") from error
