"""The protocol of Kwon and Lee (2020) on the Kinect Gait Biometry Dataset."""

import hashlib
from dataclasses import replace
from pathlib import Path

from stature.errors import StatureError
from stature.evaluation.dataset import Dataset, Walk
from stature.evaluation.folds import Split, make_folds
from stature.skeleton import KINECT_V1

_WALKS_EACH = 5
_DROPPED_PEOPLE = {2, 15, 158, 164}
_DROPPED_SIXTH_WALKS = {3: 4, 34: 1, 36: 3, 52: 5, 53: 5, 74: 3, 96: 6}
_PUBLISHED_COPY = ("Person064/4", "Person064/5")
_PUBLISHED_DIGEST = "86531b468637ee4f"
"""The start of a hash of the 800 walks' content hashes."""


def published_walks() -> list[str]:
    """The protocol's 800 walks in order, each as ``Person001/1``."""
    names = []
    for person in sorted(set(range(1, 165)) - _DROPPED_PEOPLE):
        takes = [take for take in range(1, 7) if take != _DROPPED_SIXTH_WALKS.get(person)]
        names += [f"Person{person:03}/{take}" for take in takes[:_WALKS_EACH]]
    return names


def split_kgbd_160(dataset: Dataset) -> Split:
    """Fold k tests the k-th walk of each of 160 people and trains on their other four."""
    found = {}
    for walk in dataset.walks:
        name = f"{dataset.labels[walk.person]}/{Path(str(walk.key)).stem}"
        if name in found:
            raise _not_kgbd(f"it holds {name} twice")
        found[name] = walk
    names = published_walks()
    if missing := [name for name in names if name not in found]:
        raise _not_kgbd(f"it lacks {len(missing)} of the {len(names)} walks, such as {missing[0]}")
    if dataset.skeleton != KINECT_V1.skeleton():
        raise _not_kgbd(f"its recordings are from {dataset.skeleton.title}")

    first_with: dict[str, str] = {}
    for name in names:
        first = first_with.setdefault(found[name].sample.content_hash, name)
        if first != name and (first, name) != _PUBLISHED_COPY:
            raise _not_kgbd(f"{first} and {name} are the same recording")

    walks = [found[name] for name in names]
    contents = "".join(_file_hash(walk) for walk in walks)
    if hashlib.sha256(contents.encode()).hexdigest().startswith(_PUBLISHED_DIGEST):
        note = f"{' and '.join(_PUBLISHED_COPY)} are identical, and the protocol splits them"
    else:
        note = (
            "these files have KGBD's names but not its published coordinates, "
            "so the figures cannot be set beside published ones"
        )
    folds = make_folds(walks, {walk: turn % _WALKS_EACH for turn, walk in enumerate(walks)})
    return Split(
        replace(dataset, walks=walks),
        folds,
        [note],
        {found[_PUBLISHED_COPY[0]].sample.content_hash},
    )


def _file_hash(walk: Walk) -> str:
    """Of the frames as published, before any other body was split from them."""
    recording = walk.sample.recording
    return (recording and recording.origin) or walk.sample.content_hash


def _not_kgbd(cause: str) -> StatureError:
    return StatureError(
        f"kgbd-160 needs the Kinect Gait Biometry Dataset, and this folder is not it: {cause}"
    )
