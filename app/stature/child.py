"""Run a function in a process of its own, so that it can be killed and its imports stay there."""

import pickle
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from stature.errors import StatureError
from stature.log import keep_traceback, log_hard_crashes, log_path
from stature.progress import Progress, Step
from stature.spawning import SPAWN

T = TypeVar("T")

_HEARTBEAT_SECONDS = 0.1


@dataclass(frozen=True)
class _Returned(Generic[T]):
    value: T


def run_in_child(work: Callable[[Progress], T], label: str, progress: Progress) -> T:
    """Call `work` in a child process, and relay its progress, its result or its error.

    `work` must be picklable. When `progress` raises, as it does to cancel, the child is killed.
    """
    ours, theirs = SPAWN.Pipe()
    child = SPAWN.Process(target=_serve, args=(theirs,), daemon=True)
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
            f"{label} stopped unexpectedly (exit code {child.exitcode}); nothing was changed. "
            f"Any details for a bug report are in {log_path()}"
        ) from None
    finally:
        child.kill()
        child.join()
        ours.close()


def _serve(parent: "Connection[Any, Any]") -> None:
    # Ctrl-C reaches the whole process group; the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log_hard_crashes()
    try:
        parent.send(_Returned(parent.recv()(parent.send)))
    except Exception as error:
        with suppress(ConnectionError):  # the parent has gone
            parent.send(sendable(error))


def sendable(error: Exception) -> Exception:
    """The error with its traceback, or if it would not survive pickling, one that stands for it."""
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(repr(error)).with_traceback(error.__traceback__)
    keep_traceback(error)
    return error
