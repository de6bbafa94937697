"""Whose a file is and how it is tagged, from its name, a manifest or what the user says."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from stature.errors import FileError
from stature.formats.files import RecordingFile, blamed_on
from stature.formats.manifest import Manifest, ManifestRow
from stature.tags import Tags, merged, tidy_tags


@dataclass(frozen=True, eq=False)
class Labeller:
    """A manifest outranks the pattern, and the `tags` given for all files outrank both.

    Attributes:
        pattern: See `RecordingFile.fields`. Any field but ``{person}`` is a tag.
    """

    pattern: str | None = None
    manifest: Manifest | None = None
    tags: Tags = field(default_factory=dict)

    def person_of(self, file: RecordingFile) -> str:
        """Where neither the manifest nor the pattern names them, the file's folder does."""
        row = self._row(file)
        return row.person if row and row.person else file.person(self.pattern)

    def tags_of(self, file: RecordingFile) -> dict[str, str]:
        """Raises `FileError` if the pattern does not fit the file, or the manifest lacks it."""
        row, fields = self._row(file), {}
        if self.pattern and "{" in self.pattern.replace("{person}", ""):
            fields = {
                key: text for key, text in file.fields(self.pattern).items() if key != "person"
            }
        with blamed_on(file.path):
            return merged(tidy_tags(fields), {**(row.tags if row else {}), **self.tags})

    def without_manifest(self, files: Iterable[RecordingFile]) -> list[RecordingFile]:
        """The manifest may lie among the files that it lists."""
        own = self.manifest and self.manifest.path.absolute()
        return [file for file in files if file.path.absolute() != own]

    def among(self, files: Iterable[RecordingFile]) -> "Labeller":
        """The labeller for this batch; see `Manifest.located_among`."""
        if self.manifest is None:
            return self
        return replace(self, manifest=self.manifest.located_among(file.path for file in files))

    def _row(self, file: RecordingFile) -> ManifestRow | None:
        if self.manifest is None:
            return None
        if row := self.manifest.row_for(file.path):
            return row
        raise FileError(
            file.path, f"it is not listed in {self.manifest.path.name} by a path of its own"
        )


BY_FOLDER = Labeller()
