"""Finding methods, live sources and readers through entry points, built-in ones included."""

import logging
import multiprocessing
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from typing import Any, TypeVar

from stature.errors import StatureError

T = TypeVar("T")

_problems: list[str] = []


class PluginError(StatureError):
    """A plug-in that is missing, cannot be loaded, or failed in its work."""


class Registry(Mapping[str, T]):
    """The plug-ins of one entry-point group that work, by name. Each is imported on first use.

    Args:
        noun: What one is called in messages.
        accept: Checks the object behind a name, and returns what the registry should hold.
        first: The names that are listed before all others, in their order.
    """

    def __init__(
        self, group: str, noun: str, accept: Callable[[str, Any], T], first: Sequence[str]
    ) -> None:
        self._group, self._noun, self._accept, self._first = group, noun, accept, first
        self._loaded: dict[EntryPoint, T] = {}
        self._faults: dict[EntryPoint, str] = {}

    @property
    def names(self) -> list[str]:
        """Of all that are installed, working or not. Nothing is imported to list them."""
        installed = _group_entries(self._group)
        others = sorted(installed.keys() - set(self._first))
        return [name for name in self._first if name in installed] + others

    def require(self, name: str) -> T:
        """Raises `PluginError` if it is not installed or does not load."""
        entry = _group_entries(self._group).get(name.lower())
        if entry is None:
            raise PluginError(
                f"there is no {self._noun} '{name}'; choose from {', '.join(self.names)}"
            )
        if entry not in self._loaded and entry not in self._faults:
            try:
                self._loaded[entry] = self._accept(name.lower(), entry.load())
            except (Exception, SystemExit) as error:
                self._faults[entry] = self._describe(entry, "cannot be loaded", error)
        if entry in self._faults:
            raise PluginError(self._faults[entry])
        return self._loaded[entry]

    def is_foreign(self, name: str) -> bool:
        """Whether it comes from another package."""
        entry = _group_entries(self._group).get(name)
        return entry is not None and not _is_built_in(entry)

    def try_foreign(self) -> None:
        """Load those of other packages, so that any that fail are reported."""
        for name in filter(self.is_foreign, self.names):
            self.get(name)

    @contextmanager
    def blame(self, name: str) -> Iterator[None]:
        """Turn a bug in another package's plug-in into a `PluginError` that names it."""
        try:
            yield
        except (StatureError, MemoryError):
            raise
        except Exception as error:
            if not self.is_foreign(name):
                raise
            entry = _group_entries(self._group)[name]
            raise PluginError(self._describe(entry, "failed", error)) from error

    def __getitem__(self, name: str) -> T:
        if name not in _group_entries(self._group):
            raise KeyError(name)
        try:
            return self.require(name)
        except PluginError as error:
            report_problem(str(error))
            raise KeyError(name) from error

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.names if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _describe(self, entry: EntryPoint, what: str, error: BaseException) -> str:
        package = entry.dist.name if entry.dist else entry.module
        cause = f"{type(error).__name__}: {error}"
        return f"the {self._noun} '{entry.name}' from {package} {what} ({cause})"


def report_problem(message: str) -> None:
    """Say once that a plug-in is being done without. Child processes leave that to the parent."""
    if message not in _problems and not multiprocessing.parent_process():
        _problems.append(message)
        logging.getLogger("stature").warning("stature: %s", message)


def reported_problems() -> list[str]:
    return list(_problems)


@cache
def _finder() -> Callable[..., EntryPoints]:
    """Reading every package's metadata takes a while, so it is done once for all groups."""
    return entry_points().select


@cache
def _group_entries(group: str) -> dict[str, EntryPoint]:
    """By name. Another package cannot take the name of a built-in one."""
    entries = sorted(_finder()(group=group), key=_is_built_in, reverse=True)
    if not entries or not _is_built_in(entries[0]):
        raise StatureError("Stature's installation is out of date; run `pip install -e .` again")
    by_name: dict[str, EntryPoint] = {}
    for entry in entries:
        if by_name.setdefault(entry.name.lower(), entry) is not entry:
            report_problem(f"{entry.value} is left out, because the name '{entry.name}' is taken")
    return by_name


def _is_built_in(entry: EntryPoint) -> bool:
    return entry.value.startswith("stature.")
