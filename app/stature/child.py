"""Run a function in a process of its own, so that it can be killed and its imports stay there."""

import multiprocessing
import signal
from collections.abc import Callable
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from stature.errors import StatureError
from stature.progress import Progress, Step

T = TypeVar("T")

_HEARTBEAT_SECONDS = 0.1


@dataclass(frozen=True)
class _Returned(Generic[T]):
    value: T


def run_in_child(work: Callable[[Progress], T], label: str, progress: Progress) -> T:
    """Call `work` in a child process, and relay its progress, its result or its error.

    `work` must be picklable. When `progress` raises, as it does to cancel, the child is killed.
    """
    # Forking a process that runs threads can deadlock, and Windows cannot fork at all.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(theirs,), daemon=True)
    child.start()
    theirs.close()
    step = Step(label)
    try:
        ours.send(work)
        while True:
            progress(step)
            step = replace(step, metrics={})
            if ours.poll(_HEARTBEAT_SECONDS):
                message = ours.recv()
                if isinstance(message, _Returned):
                    returned: _Returned[T] = message
                    return returned.value
                if isinstance(message, Exception):
                    raise message
                step = message
    except (EOFError, ConnectionError):
        child.join()
        raise StatureError(
            f"{label} stopped unexpectedly (exit code {child.exitcode}); nothing was changed"
        ) from None
    finally:
        child.kill()
        child.join()
        ours.close()


def _serve(parent: "Connection[Any, Any]") -> None:
    # Ctrl-C reaches the whole process group; the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        parent.send(_Returned(parent.recv()(parent.send)))
    except (EOFError, ConnectionError):
        return
    except Exception as error:
        parent.send(error)
