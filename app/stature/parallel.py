"""One function over many items, on several cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import islice
from typing import TypeVar

from stature.child import sendable
from stature.errors import StatureError
from stature.log import log_hard_crashes
from stature.spawning import SPAWN
from stature.threads import keep_to_one_thread
from stature.tuning import keep_freed_memory

Item = TypeVar("Item")
T = TypeVar("T")

_ITEMS_WORTH_A_WORKER = 100
"""Starting a process costs about as much as reading this many recordings."""
_MOST_WORKERS = 6
_ITEMS_PER_ERRAND = 8
"""Sending an errand to a worker costs about a tenth as much as reading a recording."""
_ERRANDS_AHEAD_PER_WORKER = 3


def in_parallel(
    function: Callable[[Item], T], items: Sequence[Item]
) -> Generator[Callable[[], T], None, None]:
    """For each item in order, a call that returns `function`'s result or raises its error.

    Many items go to worker processes, since threads would only queue for the interpreter, so
    `function`, the items and the results must be picklable. Only a few results wait at a time.
    """
    workers = min(os.cpu_count() or 1, _MOST_WORKERS, len(items) // _ITEMS_WORTH_A_WORKER)
    if workers < 2:
        yield from (partial(function, item) for item in items)
        return
    pool = ProcessPoolExecutor(workers, SPAWN, _start_worker)
    try:
        starts = range(0, len(items), _ITEMS_PER_ERRAND)
        errands = (
            pool.submit(_call, function, items[at : at + _ITEMS_PER_ERRAND]) for at in starts
        )
        ahead = deque(islice(errands, workers * _ERRANDS_AHEAD_PER_WORKER))
        while ahead:
            ahead.extend(islice(errands, 1))
            yield from (partial(_unwrap, outcome) for outcome in ahead.popleft().result())
    except BrokenProcessPool:
        raise StatureError("a process that was reading files stopped unexpectedly") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _call(function: Callable[[Item], T], items: Sequence[Item]) -> list[T | Exception]:
    outcomes: list[T | Exception] = []
    for item in items:
        try:
            outcomes.append(function(item))
        except Exception as error:
            outcomes.append(sendable(error))
    return outcomes


def _unwrap(outcome: T | Exception) -> T:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log_hard_crashes()
    gc.set_threshold(50_000)  # reading makes many objects, and hardly any cycles
    keep_freed_memory()
    keep_to_one_thread()

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
