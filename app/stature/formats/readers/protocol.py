"""What every reader of a file format offers."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from stature.formats.capture import Capture
from stature.formats.options import ReadOptions

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|P[56]\s", re.S
)


@dataclass(frozen=True)
class FileContent:
    """A file's bytes. Readers go by these, and never see its name."""

    data: bytes

    @property
    def is_zip(self) -> bool:
        return self.data.startswith(b"PK\3\4")

    @cached_property
    def text(self) -> bytes:
        """UTF-8 with line feeds and no byte-order mark; empty unless the file holds text."""
        if self.is_zip or self.binary_kind:
            return b""
        text = self.data.decode(json.detect_encoding(self.data), "replace").encode()
        if text.isspace():
            return b""
        return text if b"\n" in text else text.replace(b"\r", b"\n")

    @property
    def binary_kind(self) -> str:
        """Why it is no recording in text, in words for the user; empty if it may be one."""
        if _PICTURE.match(self.data):
            return "it is a picture, not a skeleton recording"
        if self.data.startswith(b"\xd0\xcf\x11\xe0"):
            return "it is an old or protected Office file; save it as .xlsx or .csv"
        start = self.data[:1024].decode(json.detect_encoding(self.data), "replace")
        if len(re.findall("[\0-\x08]", start)) > 8:
            return "it holds binary data, not a skeleton recording in a known format"
        return ""


@dataclass(frozen=True)
class Reader:
    """One file format.

    Attributes:
        recognises: Whether the content is in this format. Every file is put to it, so be quick.
        read: Raises `StatureError` with the cause if the file is damaged.
    """

    recognises: Callable[[FileContent], bool]
    read: Callable[[FileContent, ReadOptions], Capture]
