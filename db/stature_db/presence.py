"""Telling other processes that a database is in use, in a way that cannot be dropped by accident.

SQLite's own locks are POSIX locks, which a process loses when it closes any handle on the file,
as a file chooser does that peeks into the gallery's folder. The next program to close the gallery
would then take itself for the last user, and delete the write-ahead log from under this one.
Linux's open-file locks last as long as their own handle, and conflict with SQLite's just the same.
"""

import struct
import sys
from contextlib import ExitStack
from pathlib import Path

# By file suffix, the first byte and the length that SQLite read-locks while a file is in use.
_IN_USE = {"": (0x4000_0002, 510), "-shm": (128, 1)}


def mark_in_use(path: Path) -> ExitStack:
    """Call it while a connection to `path` is open. Closing the result takes the mark away."""
    marks = ExitStack()
    if sys.platform == "linux":
        import fcntl

        for suffix, (start, length) in _IN_USE.items():
            file = marks.enter_context(Path(f"{path.resolve()}{suffix}").open("rb"))  # noqa: SIM115
            fcntl.fcntl(
                file, fcntl.F_OFD_SETLKW, struct.pack("hhqqi4x", fcntl.F_RDLCK, 0, start, length, 0)
            )
    return marks
