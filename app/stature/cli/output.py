"""What a command prints: results on stdout, progress and complaints on stderr."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from itertools import zip_longest
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any

import typer

from stature.errors import FileError, respell_arguments
from stature.gallery import Person
from stature.progress import Step, surrounded_by

if TYPE_CHECKING:
    import rich.progress


def complain(message: object) -> None:
    print(f"stature: {with_flags(str(message))}", file=sys.stderr)


def with_flags(message: str) -> str:
    """The message with options such as --frame-rate in place of Python's arguments."""

    def flag(argument: str, colon: str) -> str:
        return "--id" if argument == "person_id" else f"--{argument.replace('_', '-')}"

    return respell_arguments(message, flag)


def person_fields(person: Person | None) -> dict[str, Any]:
    return {"person": person and person.name, "person_id": person and person.id}


class Output(AbstractContextManager["Output"]):
    """A command's results, as text or as JSON lines. Ends it with status 1 if a file was bad."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self._failed = False
        self._held = ExitStack()
        self._bars: rich.progress.Progress | None = None

    def row(self, fields: Mapping[str, Any], text: str | None = None) -> None:
        """One result. Without `text`, only JSON output shows it."""
        line = json.dumps(fields, allow_nan=False) if self.as_json else text
        if line is not None:
            print(line, flush=True)

    def note(self, text: str) -> None:
        """A line for people, which JSON output keeps off stdout."""
        print(text, file=sys.stderr if self.as_json else sys.stdout, flush=True)

    def bad_file(self, error: FileError, **fields: Any) -> None:
        self._failed = True
        if self.as_json:
            self.row({"file": str(error.path), **fields, "error": with_flags(error.cause)})
        else:
            complain(error)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """A table for people; JSON output leaves it out."""
        if self.as_json:
            return
        self.stop_bars()
        _print_table([list(headings), *(list(map(str, row)) for row in rows)])

    def progress(self, step: Step) -> None:
        """A `Progress` that draws a bar when stderr is a terminal."""
        if not sys.stderr.isatty():
            return
        if self._bars is None:
            self._bars = _start_bar()
        figures = "".join(f"  {name} {value:.3f}" for name, value in step.metrics.items())
        [task] = self._bars.tasks
        task.total = step.total or None
        if figures or step.label != task.description:
            task.fields["figures"] = figures
        self._bars.update(task.id, description=step.label, completed=step.done)

    def __enter__(self) -> "Output":
        self._held.enter_context(surrounded_by(self.progress))
        return self

    def __exit__(self, kind: type[BaseException] | None, *exception: object) -> None:
        self._held.close()
        self.stop_bars()
        if self._failed and kind is None:
            raise typer.Exit(1)

    def stop_bars(self) -> None:
        if self._bars:
            self._bars.stop()
            self._bars = None


def _print_table(lines: list[list[str]]) -> None:
    """Rich takes a second for 2,000 rows, so it gets only a table that has to be wrapped."""
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip_longest(*lines, fillvalue="")]
    if sum(widths) + 2 * len(widths) <= get_terminal_size().columns or not sys.stdout.isatty():
        heading, *rows = ("  ".join(map(set_cell_size, line, widths)) for line in lines)
        typer.secho(heading, bold=True)
        print(*rows, sep="\n", end="\n" * bool(rows))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*lines[0], box=None, pad_edge=False)
    for line in lines[1:]:
        table.add_row(*map(Text, line))
    Console().print(table)


def _start_bar() -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[figures]}", markup=False),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        # Lines bound for a file or a pipe must not be drawn above the bar instead.
        redirect_stdout=sys.stdout.isatty(),
    )
    bars.add_task("", figures="")
    bars.start()
    return bars
