"""How long work reports its progress, and how it is stopped."""

from collections.abc import Callable, Collection, Iterator, Mapping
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


def counted(items: Collection[T], label: str, progress: Progress) -> Iterator[T]:
    """Yield `items`, reporting before each one."""
    for done, item in enumerate(items):
        progress(Step(label, done, len(items)))
        yield item
