"""How long work reports its progress, and how it is stopped."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    """Where a piece of work stands. A `total` of 0 means that its length is not known."""

    label: str
    done: int = 0
    total: int = 0
    metrics: Mapping[str, float] = field(default_factory=dict)


Progress = Callable[[Step], None]
"""Called between units of work. It stops the work by raising `Cancelled`."""


class Cancelled(BaseException):
    """The user stopped the work. Like `KeyboardInterrupt`, it passes through error handlers."""


def silent(step: Step) -> None:
    """The `Progress` of callers that show none."""


_surrounding = ContextVar[Progress]("progress", default=silent)


@contextmanager
def surrounded_by(progress: Progress) -> Iterator[None]:
    """Within the block, this is the `surrounding_progress`."""
    token = _surrounding.set(progress)
    try:
        yield
    finally:
        _surrounding.reset(token)


def surrounding_progress() -> Progress:
    """That of the command or job under way, for a step that is seldom long, and is handed none."""
    return _surrounding.get()


def counted(items: Collection[T], label: str, progress: Progress) -> Iterator[T]:
    """Yield `items`, reporting before each one."""
    for done, item in enumerate(items):
        progress(Step(label, done, len(items)))
        yield item
