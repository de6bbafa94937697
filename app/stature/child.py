"""Run a function in a process of its own, so that it can be killed and its imports stay there."""

import pickle
import signal
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from stature.errors import StatureError
from stature.log import keep_traceback, log_hard_crashes, log_path
from stature.progress import Progress, Step
from stature.spawning import SPAWN
from stature.tuning import keep_freed_memory, quick_imports

T = TypeVar("T")

_HEARTBEAT_SECONDS = 0.1


@dataclass(frozen=True)
class _Returned(Generic[T]):
    value: T


class Child(AbstractContextManager["Child"]):
    """A process for one piece of work. It is killed at the end of the block.

    Args:
        imports: Modules that the work needs, which load while the parent gets it ready.
    """

    def __init__(self, imports: Sequence[str] = ()) -> None:
        self._pipe, theirs = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_serve, args=(theirs, imports), daemon=True)
        self._process.start()
        theirs.close()

    def run(self, work: Callable[[Progress], T], label: str, progress: Progress) -> T:
        """Call `work`, which must be picklable, and relay its progress, its result or its error."""
        step = Step(label)
        try:
            self._pipe.send(work)
            while True:
                progress(step)
                step = replace(step, metrics={})
                if self._pipe.poll(_HEARTBEAT_SECONDS):
                    message = self._pipe.recv()
                    if isinstance(message, _Returned):
                        returned: _Returned[T] = message
                        return returned.value
                    if isinstance(message, Exception):
                        raise message
                    step = message
        except (EOFError, ConnectionError):
            self._process.join()
            raise StatureError(
                f"{label} stopped unexpectedly (exit code {self._process.exitcode}); nothing was "
                f"changed. Any details for a bug report are in {log_path()}"
            ) from None

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def run_in_child(work: Callable[[Progress], T], label: str, progress: Progress) -> T:
    """See `Child.run`. When `progress` raises, as it does to cancel, the child is killed."""
    with Child() as child:
        return child.run(work, label, progress)


def _serve(parent: "Connection[Any, Any]", imports: Sequence[str]) -> None:
    # Ctrl-C reaches the whole process group; the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log_hard_crashes()
    keep_freed_memory()
    # An import that fails does so again in the work, which reports it.
    with quick_imports(), suppress(Exception):
        for module in imports:
            import_module(module)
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
