"""Setting Python and its allocator up for this program's kind of work."""

import builtins
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

_LARGEST_KEPT_BYTES = 30_000_000


@contextmanager
def quick_imports(*, qt: bool = False) -> Iterator[None]:
    """Imports leave no garbage, so looking for any among what they made is time lost.

    Once PySide is loaded, it also reads the source of every module that is imported, for the sake
    of `from __feature__ import`. Stature has no use for that, and takes the hook out for good.

    Args:
        qt: PySide is about to be imported.
    """
    gc.disable()
    try:
        if qt:
            import_module("shiboken6")
        builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
        yield
    finally:
        gc.freeze()
        gc.enable()


def keep_freed_memory() -> None:
    """Spare each large array its page faults, for which glibc would hand its memory back.

    It stops doing so for blocks up to the size of one that has been freed; see mallopt(3).
    """
    bytes(_LARGEST_KEPT_BYTES)
