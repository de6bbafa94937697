"""The largest input that is read. An hour at 30 Hz is 108,000 frames."""

import ctypes
import sys

from stature.errors import StatureError

MEGABYTE = 10**6

MAX_FILE_BYTES = 2000 * MEGABYTE
MAX_FRAMES = 1_000_000
MAX_BODIES = 1000
MAX_COLUMNS = 5000
MAX_CELLS = 250_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_ARCHIVE_BYTES = 20_000 * MEGABYTE
MAX_ARCHIVE_FILES = 100_000
MAX_PACKING_RATIO = 200
"""Recordings shrink to about a third when zipped, and to a thirtieth if mostly empty."""
MAX_PICTURE_BYTES = 200 * MEGABYTE
MAX_PICTURE_PIXELS = 120_000_000

_M_ARENA_MAX = -8


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise StatureError(f"it holds {count:,} {things}; the limit is {limit:,}")


def check_size(size: int, limit: int, verb: str = "takes") -> None:
    if size > limit:
        raise StatureError(
            f"it {verb} {size / MEGABYTE:,.0f} MB; the limit is {limit / MEGABYTE:,.0f} MB"
        )


def check_memory(needed: int) -> None:
    """Refuse what a cap on this process's memory has no room for: native code would just abort."""
    if sys.platform != "win32":
        import resource

        caps = [resource.getrlimit(each)[0] for each in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
        if any(0 < cap < 2 * needed for cap in caps):
            raise MemoryError
        if sys.platform == "linux" and caps[0] > 0:
            _share_one_arena()


def _share_one_arena() -> None:
    """glibc reserves 64 MB of address space for each thread, which soon uses up a cap on it."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
