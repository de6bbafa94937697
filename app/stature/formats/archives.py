"""Zip archives, which are read in place and never unpacked to disk."""

import lzma
import os
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from stature.errors import StatureError
from stature.formats import limits

CODE_PAGES = {
    "cp850": "Western European",
    "cp852": "Central European",
    "cp866": "Cyrillic",
    "cp437": "American",
    "cp860": "Portuguese",
    "cp737": "Greek",
    "cp857": "Turkish",
    "cp862": "Hebrew",
    "cp720": "Arabic",
    "cp932": "Japanese",
    "cp936": "Simplified Chinese",
    "cp949": "Korean",
    "cp950": "Traditional Chinese",
}
"""Those in which Windows writes the names in a zip, by the language that it is set to."""

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, struct.error)
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_HARMLESS_BYTES = 20 * limits.MEGABYTE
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
    check_unpacked_size(member.file_size, member.compress_size, most_bytes)
    if member.flag_bits & _ENCRYPTED:
        raise StatureError("it is protected by a password; unpack the archive first")
    with _explained("zip archive"), path.open("rb") as stream:
        stream.seek(member.header_offset)
        name_and_extras = sum(_LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size)))
        stream.seek(name_and_extras, os.SEEK_CUR)
        return zipfile.ZipExtFile(stream, "r", member).read(member.file_size)


def check_unpacked_size(unpacked: int, packed: int, most_bytes: int) -> None:
    limits.check_size(unpacked, most_bytes, "unpacks to")
    if unpacked > max(limits.MAX_PACKING_RATIO * packed, _HARMLESS_BYTES):
        raise StatureError(
            f"it unpacks to {unpacked / limits.MEGABYTE:,.0f} MB, {unpacked // max(packed, 1):,} "
            f"times its size, as no recording does; the limit is {limits.MAX_PACKING_RATIO} times"
        )
    limits.check_memory(unpacked)


def member_name(member: zipfile.ZipInfo, code_page: str) -> str:
    """Its name as text. `code_page` serves if the archive does not say, and it is not UTF-8."""
    name = _unlabelled_bytes(member).decode(
        code_page if is_name_open(member) else "utf-8", "replace"
    )
    return unicodedata.normalize("NFC", name or member.filename)


def is_name_open(member: zipfile.ZipInfo) -> bool:
    """Whether its name could be in any code page, as those from Windows Explorer are."""
    name = _unlabelled_bytes(member)
    return name != name.decode(errors="replace").encode()


def _unlabelled_bytes(member: zipfile.ZipInfo) -> bytes:
    """The name as stored, unless the archive says that it is UTF-8; macOS's do not."""
    return b"" if member.flag_bits & _NAMED_IN_UTF8 else member.orig_filename.encode("cp437")


@contextmanager
def _explained(kind: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise StatureError(f"the {kind} is damaged or cut short") from error
    except RuntimeError as error:
        raise StatureError(f"the {kind} is packed in an unusual way; save it again") from error
