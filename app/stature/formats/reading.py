"""From a file's bytes to its recordings. The content picks the reader, not the file's name."""

import json
import re
from pathlib import Path

import numpy as np

from stature.errors import StatureError
from stature.formats.capture import Capture
from stature.formats.conversion import make_recordings
from stature.formats.options import AmbiguousFileError, ReadOptions
from stature.formats.readers.ntu import is_ntu, read_ntu
from stature.skeleton import Recording

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|P[56]\s", re.S
)
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_JSON = re.compile(rb'\s*(\{\s*["}]|\[\s*[{\[\]])')
_FRAME_RATES = (0.1, 1000.0)


def parse_recordings(content: bytes, path: Path, options: ReadOptions) -> list[Recording]:
    """Raises `StatureError` with the cause, or `AmbiguousFileError` with a question."""
    slowest, fastest = _FRAME_RATES
    if options.frame_rate is not None and not slowest <= options.frame_rate <= fastest:
        raise StatureError(f"the frame rate must lie between {slowest:g} and {fastest:g}")
    # Damaged files hold any number at all. What overflows becomes NaN, and its frame is dropped.
    with np.errstate(all="ignore"):
        if content.startswith(b"PK\3\4"):
            return _first_sheet(content, path, options)
        return make_recordings(_capture(content, options), path, options)


def _capture(content: bytes, options: ReadOptions) -> Capture:
    # Each reader's library is slow to import, so only the one that is needed is loaded.
    if content.startswith(b"MATLAB") and b"MAT-file" in content[:128]:
        from stature.formats.readers.matlab import read_matlab

        return read_matlab(content, options)
    text = _text(content)
    if _JSON.match(text):
        from stature.formats.readers.azure import read_azure

        return read_azure(text)
    if is_ntu(text):
        return read_ntu(text)
    from stature.formats.readers.tables import read_table

    return read_table(text, options)


def _text(content: bytes) -> bytes:
    """UTF-8 with line feeds and without a byte-order mark."""
    if _PICTURE.match(content):
        raise StatureError("it is a picture, not a skeleton recording")
    if content.startswith(_OLD_WORKBOOK):
        raise StatureError("it is an old or protected Office file; save it as .xlsx or .csv")
    encoding = json.detect_encoding(content)
    if len(re.findall("[\0-\x08]", content[:1024].decode(encoding, "replace"))) > 8:
        raise StatureError("it holds binary data, not a skeleton recording in a known format")
    text = content.decode(encoding, "replace").encode()
    if not text or text.isspace():
        raise StatureError("it is empty")
    return text if b"\n" in text else text.replace(b"\r", b"\n")


def _first_sheet(content: bytes, path: Path, options: ReadOptions) -> list[Recording]:
    """The recordings on the first sheet that holds any; notes often come before it."""
    from stature.formats.workbook import sheets_as_text

    largest, fault = -1, StatureError("it is empty")
    for sheet in sheets_as_text(content):
        try:
            return make_recordings(_capture(sheet, options), path, options)
        except AmbiguousFileError:
            raise
        except StatureError as error:
            if len(sheet) > largest:
                largest, fault = len(sheet), error
    raise fault
