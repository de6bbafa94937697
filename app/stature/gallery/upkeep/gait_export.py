"""The gait of enrolled recordings as CSV files."""

from collections.abc import Sequence
from pathlib import Path

from stature.features.gait_analysis.tables import (
    CURVE_COLUMNS,
    PARAMETER_COLUMNS,
    curve_rows,
    parameter_row,
)
from stature.formats import write_table
from stature.gallery.reviewing.gait import enrolled_gaits
from stature.gallery.storage.people import list_people
from stature.gallery.storage.recordings import StoredRecording
from stature.gallery.storage.store import GalleryStore
from stature.progress import Progress, silent
from stature.tags import TagFilter, values_by_key

_LABEL_COLUMNS = ("person", "person_id", "recording_id", "source")


def export_gait(
    gallery: GalleryStore,
    path: Path,
    progress: Progress = silent,
    person_id: int | None = None,
    where: TagFilter | None = None,
) -> int:
    """Write a row per recording, with its figures or the cause of none. Returns their number."""
    blank: list[object] = [None] * len(PARAMETER_COLUMNS)
    rows = [
        (stored, [*(parameter_row(analysis) if analysis else blank), cause])
        for stored, analysis, cause in enrolled_gaits(gallery, progress, person_id, where)
    ]
    return _write(gallery, path, [*PARAMETER_COLUMNS, "error"], rows)


def export_gait_curves(
    gallery: GalleryStore,
    path: Path,
    progress: Progress = silent,
    person_id: int | None = None,
    where: TagFilter | None = None,
) -> int:
    """Write a row per recording, angle, side and percent of the cycle. Returns their number."""
    rows = [
        (stored, row)
        for stored, analysis, _ in enrolled_gaits(gallery, progress, person_id, where)
        if analysis
        for row in curve_rows(analysis)
    ]
    return _write(gallery, path, CURVE_COLUMNS, rows)


def _write(
    gallery: GalleryStore,
    path: Path,
    columns: Sequence[str],
    rows: Sequence[tuple[StoredRecording, list[object]]],
) -> int:
    """Each row goes between its recording's labels and its tags."""
    names = {person.id: person.name for person in list_people(gallery)}
    keys = list(values_by_key(stored.tags for stored in dict(rows)))
    labelled = (
        [
            names.get(each.person_id),
            each.person_id,
            each.id,
            each.source,
            *cells,
            *map(each.tags.get, keys),
        ]
        for each, cells in rows
    )
    write_table(path, [*_LABEL_COLUMNS, *columns, *(f"tag_{key}" for key in keys)], labelled)
    return len(rows)
