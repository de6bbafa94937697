"""Lists of results that turn into tables."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from stature.errors import FileError, StatureWarning
from stature.words import count_of

if TYPE_CHECKING:
    import polars

_SHOWN_IN_REPR = 5


@dataclass(frozen=True, repr=False)
class Row:
    """A result whose fields are plain values."""

    shown: ClassVar[tuple[str, ...]] = ()
    """The few fields that its repr gives."""

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.shown)
        return f"{type(self).__name__}({values})"

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def as_row(self) -> dict[str, Any]:
        """The fields that fit into one cell of a table, and a column for each tag and setting."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        cells = {
            name: value for name, value in values.items() if not isinstance(value, list | dict)
        }
        for name, prefix in (("tags", "tag"), ("settings", "setting")):
            cells |= {f"{prefix}_{key}": value for key, value in values.get(name, {}).items()}
        return cells


AnyRow = TypeVar("AnyRow", bound=Row)


class Results(list[AnyRow]):
    """A list of results.

    Attributes:
        errors: The files that were left out, and why.
        notes: What else there is to say of the whole run.
    """

    def __init__(
        self,
        rows: Iterable[AnyRow] = (),
        errors: Iterable[FileError] = (),
        notes: Iterable[str] = (),
    ) -> None:
        super().__init__(rows)
        self.errors, self.notes = list(errors), list(notes)

    def add(
        self, result: AnyRow | FileError, listener: Callable[[AnyRow | FileError], object] | None
    ) -> None:
        if isinstance(result, FileError):
            self.errors.append(result)
        else:
            self.append(result)
        if listener:
            listener(result)

    def rows(self) -> list[dict[str, Any]]:
        """One flat dictionary each, as `pandas.DataFrame` and `csv.DictWriter` take them."""
        return [each.as_row() for each in self]

    def to_table(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self.rows(), infer_schema_length=None)

    def __repr__(self) -> str:
        lines = [repr(each) for each in self[:_SHOWN_IN_REPR]]
        if len(self) > len(lines):
            lines.append(f"and {len(self) - len(lines):,} more")
        if self.errors:
            lines.append(f"{count_of(len(self.errors), 'file')} left out; see .errors")
        return "[" + ",\n ".join(lines) + "]"


def raise_or_warn(errors: list[FileError], *, any_usable: bool) -> None:
    """A bad file among good ones is worth a warning. If none was good, its error is raised."""
    if errors and not any_usable:
        raise errors[0]
    for error in errors:
        warnings.warn(f"left out {error}", StatureWarning, stacklevel=3)
