"""One function over many items on threads, for work that NumPy or libsvm does without the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from stature.progress import Progress, counted, silent

Item = TypeVar("Item")
T = TypeVar("T")

_most_threads = 4


def in_threads(
    function: Callable[[Item], T],
    items: Sequence[Item],
    label: str = "",
    progress: Progress = silent,
) -> list[T]:
    """The results in order. After an error, or a cancellation, no further item is begun."""
    threads = min(os.cpu_count() or 1, _most_threads, len(items))
    if threads < 2:
        return list(map(function, counted(items, label, progress)))
    pool = ThreadPoolExecutor(threads)
    try:
        pending = [pool.submit(function, item) for item in items]
        return [each.result() for each in counted(pending, label, progress)]
    finally:
        pool.shutdown(cancel_futures=True)


def keep_to_one_thread() -> None:
    """For one of several processes, which fill the cores between them."""
    global _most_threads
    _most_threads = 1
    os.environ["POLARS_MAX_THREADS"] = "1"
