"""A dataset from a folder that holds one folder of recordings per person."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from stature.errors import FileError, StatureError, cause_of
from stature.evaluation.dataset import Dataset, Walk
from stature.features import Sample
from stature.formats import AUTOMATIC, OptionsLookup, ReadOptions, RecordingFile, find_files
from stature.parallel import in_parallel
from stature.progress import Progress, counted, silent
from stature.skeleton import Skeleton
from stature.skeleton.joints import list_joints
from stature.skeleton.quality import check_enrollable
from stature.tracking import Choice, choose_walker, follow_bodies


@dataclass(frozen=True)
class Folder:
    """What a folder gave. Its walks' keys are their files' paths.

    Attributes:
        errors: The files that were left out, and why.
        notes: What was done to use the others, in words for the user.
    """

    path: Path
    dataset: Dataset
    errors: Sequence[FileError]
    notes: Sequence[str]


def load_folder(
    path: Path,
    options: ReadOptions | OptionsLookup = AUTOMATIC,
    *,
    body: str | Sequence[str] | None = None,
    pattern: str | None = None,
    zip_names: str | None = None,
    progress: Progress = silent,
) -> Folder:
    """Read every recording under a folder or zip that could be enrolled.

    Only the commonest skeleton is kept, with the recordings that have all of its joints.

    Args:
        body: The id of the body to take from each file, or several ids of one person.
        pattern: Where a file's name gives its person's, as in `RecordingFile.person`.
        zip_names: The code page of a zip that does not say how its names are spelt.
    """
    read, errors, notes = [], [], []
    files, wanted = find_files([path], zip_names), [body] if isinstance(body, str) else body or ()
    requests = [(file, options(file) if callable(options) else options) for file in files]
    with closing(in_parallel(partial(_read, wanted), requests)) as readings:
        for file, reading in zip(
            counted(files, "Reading recordings", progress), readings, strict=True
        ):
            try:
                choice = reading()
                read.append((file.path, file.person(pattern), choice.recording))
            except StatureError as error:
                errors.append(FileError(file.path, cause_of(error)))
                continue
            if choice.note:
                notes.append(f"{file.path}: {choice.note}")
    if not read:
        return Folder(path, Dataset([], {}), errors, notes)

    skeleton = _commonest([recording.skeleton for *_, recording in read])
    ids: dict[str, int] = {}
    walks, narrowed = [], 0
    for key, name, recording in read:
        if cause := _mismatch(recording.skeleton, skeleton):
            errors.append(FileError(key, cause))
        else:
            narrowed += recording.skeleton != skeleton
            person = ids.setdefault(name, len(ids) + 1)
            # Narrowed before it is hashed, so that a copy with more joints still counts as one.
            walks.append(Walk(key, person, Sample.of(recording.with_joints(skeleton.joints))))
    if narrowed:
        notes.append(f"extra joints in {narrowed} of the files were ignored, to match the rest")
    return Folder(
        path, Dataset(walks, {person: name for name, person in ids.items()}), errors, notes
    )


def _read(wanted: Sequence[str], request: tuple[RecordingFile, ReadOptions]) -> Choice:
    file, options = request
    choice = choose_walker(follow_bodies(file.read(options)), wanted)
    check_enrollable(choice.recording)
    return choice


def _commonest(skeletons: Sequence[Skeleton]) -> Skeleton:
    """The commonest joint set of the commonest layout; in a tie, the one that more can match."""
    [(layout, _)] = Counter(skeleton.layout for skeleton in skeletons).most_common(1)
    counts = Counter(skeleton for skeleton in skeletons if skeleton.layout == layout)
    return max(counts, key=lambda skeleton: (counts[skeleton], -len(skeleton.joints)))


def _mismatch(found: Skeleton, wanted: Skeleton) -> str | None:
    if found.layout != wanted.layout:
        return (
            f"it comes from {found.layout.title} and the rest from {wanted.layout.title}; "
            "evaluate each sensor's recordings separately"
        )
    if missing := found.missing(wanted.joints):
        return f"it lacks joints that the other recordings have: {list_joints(missing)}"
    return None
