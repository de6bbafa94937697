"""A table that lists files, with each one's person and tags."""

import csv
import io
import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from stature.errors import StatureError
from stature.formats.files import RecordingFile, blamed_on
from stature.formats.readers.protocol import FileContent
from stature.formats.writing import unguarded, write_table
from stature.tags import Tags, tidy_key, tidy_tags, values_by_key

_MOST_BYTES = 50_000_000


class ManifestRow(NamedTuple):
    file: str
    person: str
    tags: Tags


@dataclass(frozen=True, eq=False)
class Manifest:
    """Its rows, by the parts of each file's whole path in lower case."""

    path: Path
    rows: dict[tuple[str, ...], ManifestRow]

    @classmethod
    def read(cls, path: Path) -> Self:
        """From delimited text or a workbook, with a ``file`` column. Raises `FileError`."""
        rows: dict[tuple[str, ...], ManifestRow] = {}
        with blamed_on(path):
            titles, *lines = _table(FileContent(RecordingFile(path).content(_MOST_BYTES)))
            keys = [each if each in ("file", "person", "") else tidy_key(each) for each in titles]
            if len(set(filter(None, keys))) < len(list(filter(None, keys))):
                raise StatureError("two of its columns have the same title")
            for cells in lines:
                row = _row(keys, cells)
                if rows.setdefault(_whole(path.parent / row.file), row)[1:] != row[1:]:
                    raise StatureError(f"it lists {row.file} twice, in different ways")
        return cls(path, rows)

    @property
    def files(self) -> list[Path]:
        """Those that it lists, from its own folder."""
        return [self.path.parent / row.file for row in self.rows.values()]

    def row_for(self, path: Path) -> ManifestRow | None:
        """A row may leave the file's extension out."""
        return self.rows.get(_whole(path)) or self.rows.get(_whole(path.with_suffix("")))

    def located_among(self, paths: Iterable[Path]) -> Self:
        """For a manifest that is kept apart from its files, or lists those of a zip.

        A row whose file is not in the manifest's folder goes to the one path that ends like it.
        """
        by_ending = defaultdict(set)
        for path in paths:
            for parts in (_whole(path), _whole(path.with_suffix(""))):
                for start in range(len(parts)):
                    by_ending[parts[start:]].add(_whole(path))
        moved = {}
        for place, row in self.rows.items():
            found = by_ending[_parts(row.file)]
            is_in_place = by_ending[place] or (self.path.parent / row.file).exists()
            if len(found) == 1 and not is_in_place:
                moved[min(found)] = row
        return replace(self, rows=moved | self.rows)


def write_manifest(path: Path, rows: Collection[ManifestRow]) -> None:
    keys = list(values_by_key(row.tags for row in rows))
    lines = ([row.file, row.person, *map(row.tags.get, keys)] for row in rows)
    write_table(path, ["file", "person", *keys], lines)


def _whole(path: Path) -> tuple[str, ...]:
    return _parts(os.path.abspath(path))  # noqa: PTH100 (links keep their name)


def _parts(file: str) -> tuple[str, ...]:
    parts = PurePosixPath(file.replace("\\", "/").casefold()).parts
    return tuple(part for part in parts if part != "..")


def _table(content: FileContent) -> list[list[str]]:
    """The header, in lower case, and the filled rows below it. Titles above it are passed over."""
    texts = [content.text]
    if content.is_zip:
        from stature.formats.workbook import sheets_as_text

        texts = list(sheets_as_text(content.data))
    for text in map(bytes.decode, texts):
        if "\N{REPLACEMENT CHARACTER}" in text:
            raise StatureError("its accents are not in UTF-8; save it as CSV UTF-8, or as .xlsx")
        for separator in ",;\t|":
            try:
                lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
            except csv.Error:
                continue
            rows = [[cell.strip() for cell in line] for line in lines if "".join(line).strip()]
            for at, cells in enumerate(rows):
                titles = [cell.casefold() for cell in cells]
                if "file" in titles:
                    return [titles, *rows[at + 1 :]]
    raise StatureError("a manifest needs a column titled file, and may have person and any tags")


def _row(keys: list[str], cells: list[str]) -> ManifestRow:
    if any(cells[len(keys) :]):
        raise StatureError(f"the row of {cells[0]} has more cells than there are titles")
    values = {key: unguarded(cell) for key, cell in zip(keys, cells, strict=False) if key and cell}
    if "file" not in values:
        raise StatureError(f"a row names no file: {', '.join(cells)}")
    file, person = values.pop("file"), values.pop("person", "")
    return ManifestRow(file.replace("\\", "/"), person, tidy_tags(values))
