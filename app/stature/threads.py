"""One function over many items on threads, for work that NumPy or libsvm does without the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
T = TypeVar("T")

_most_threads = 4


def in_threads(function: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    """The results in order. The first error is raised, and what has not begun is dropped."""
    threads = min(os.cpu_count() or 1, _most_threads, len(items))
    if threads < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))


def keep_to_one_thread() -> None:
    """For one of several processes, which fill the cores between them."""
    global _most_threads
    _most_threads = 1
    os.environ["POLARS_MAX_THREADS"] = "1"
