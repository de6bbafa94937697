"""Stature's own readers. Their libraries are slow to import, so each loads when it is needed."""

import re

from stature.formats.capture import Capture
from stature.formats.options import ReadOptions
from stature.formats.readers.ntu import is_ntu, read_ntu
from stature.formats.readers.protocol import FileContent, Reader

_JSON = re.compile(rb'\s*(\{\s*["}]|\[\s*[{\[\]])')


def _is_matlab(content: FileContent) -> bool:
    return content.data.startswith(b"MATLAB") and b"MAT-file" in content.data[:128]


def _read_matlab(content: FileContent, options: ReadOptions) -> Capture:
    from stature.formats.readers.matlab import read_matlab

    return read_matlab(content.data, options)


def _read_azure(content: FileContent, options: ReadOptions) -> Capture:
    from stature.formats.readers.azure import read_azure

    return read_azure(content.text)


def _read_table(content: FileContent, options: ReadOptions) -> Capture:
    from stature.formats.readers.tables import read_table

    return read_table(content.text, options)


MATLAB = Reader(_is_matlab, _read_matlab)
AZURE_JSON = Reader(lambda content: bool(_JSON.match(content.text)), _read_azure)
NTU = Reader(lambda content: is_ntu(content.text), lambda content, _: read_ntu(content.text))
TABLE = Reader(lambda content: bool(content.text), _read_table)
