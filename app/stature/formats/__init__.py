"""Reading the recordings that labs have, and writing recordings and tables as CSV."""

from stature.formats.files import RecordingFile, find_files, read_recordings
from stature.formats.options import (
    AUTOMATIC,
    AmbiguousFileError,
    JointOrder,
    ReadOptions,
    Units,
    UpAxis,
)
from stature.formats.writing import replacing, write_csv, write_table

__all__ = [
    "AUTOMATIC",
    "AmbiguousFileError",
    "JointOrder",
    "ReadOptions",
    "RecordingFile",
    "Units",
    "UpAxis",
    "find_files",
    "read_recordings",
    "replacing",
    "write_csv",
    "write_table",
]
