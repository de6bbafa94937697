"""From a file's bytes to its recordings. The content picks the reader, not the file's name."""

from pathlib import Path

import numpy as np

from stature.errors import StatureError
from stature.formats.conversion import make_recordings
from stature.formats.options import AmbiguousFileError, ReadOptions
from stature.formats.readers.protocol import FileContent, Reader
from stature.plugins import PluginError, Registry, report_problem
from stature.skeleton import Recording


def _accept(name: str, reader: object) -> Reader:
    if not isinstance(reader, Reader):
        raise TypeError("it must be a Reader")
    return reader


READERS = Registry("stature.readers", "reader", _accept, ("matlab", "azure", "ntu", "table"))


def parse_recordings(content: bytes, path: Path, options: ReadOptions) -> list[Recording]:
    """Raises `StatureError` with the cause, or `AmbiguousFileError` with a question."""
    # Damaged files hold any number at all. What overflows becomes NaN, and its frame is dropped.
    with np.errstate(all="ignore"):
        whole = FileContent(content)
        if name := _reader_for(whole):
            with READERS.blame(name):
                return make_recordings(READERS[name].read(whole, options), path, options)
        if whole.is_zip:
            return _first_sheet(content, path, options)
        raise StatureError(whole.binary_kind or "it is empty")


def _reader_for(content: FileContent) -> str | None:
    """Plug-ins are asked first, since the table reader takes any text."""
    for name in sorted(READERS, key=READERS.is_foreign, reverse=True):
        try:
            with READERS.blame(name):
                if READERS[name].recognises(content):
                    return name
        except PluginError as error:
            report_problem(str(error))
    return None


def _first_sheet(content: bytes, path: Path, options: ReadOptions) -> list[Recording]:
    """The recordings on the first sheet that holds any; notes often come before it."""
    from stature.formats.workbook import sheets_as_text

    largest, fault = -1, StatureError("it is empty")
    for sheet in sheets_as_text(content):
        try:
            return parse_recordings(sheet, path, options)
        except AmbiguousFileError:
            raise
        except StatureError as error:
            if len(sheet) > largest:
                largest, fault = len(sheet), error
    raise fault
