"""Setting Python and its allocator up for this program's kind of work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_LARGEST_KEPT_BYTES = 30_000_000


@contextmanager
def quick_imports() -> Iterator[None]:
    """Imports leave no garbage, so looking for any among what they made is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def keep_freed_memory() -> None:
    """Spare each large array its page faults, for which glibc would hand its memory back.

    It stops doing so for blocks up to the size of one that has been freed; see mallopt(3).
    """
    bytes(_LARGEST_KEPT_BYTES)
