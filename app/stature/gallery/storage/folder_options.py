"""The reading options that a user chose for a folder, so that they are asked only once."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path

from stature.formats import JointOrder, ReadOptions, RecordingFile, Units, UpAxis
from stature.gallery.storage.preferences import read_preference, write_preference
from stature.gallery.storage.store import GalleryStore
from stature.skeleton import LAYOUTS

_FOLDERS = "folders"


def remember_options(gallery: GalleryStore, folder: Path, options: ReadOptions) -> None:
    """Keep the options for the files in this folder and in the folders below it."""
    stored = asdict(options) | {"layout": options.layout and options.layout.name}
    with gallery.writing() as session:
        write_preference(
            session, _FOLDERS, read_preference(session, _FOLDERS) | {_key(folder): stored}
        )


def remembered_options(gallery: GalleryStore) -> Callable[[RecordingFile], ReadOptions]:
    """A look-up of each file's options, as they stand now."""
    with gallery.reading() as session:
        by_folder = read_preference(session, _FOLDERS)

    @cache
    def for_folder(folder: Path) -> ReadOptions:
        keys = map(_key, [folder, *folder.parents])
        stored = next((by_folder[key] for key in keys if key in by_folder), None)
        if stored is None:
            return ReadOptions()
        return ReadOptions(
            stored["layout"] and LAYOUTS[stored["layout"]],
            stored["units"] and Units(stored["units"]),
            stored["up"] and UpAxis(stored["up"]),
            stored["frame_rate"],
            stored["joint_order"] and JointOrder(stored["joint_order"]),
        )

    return lambda file: for_folder(file.path.absolute().parent)


def _key(folder: Path) -> str:
    """A hash, because folders are named after people, and this outlives their erasure."""
    return hashlib.sha256(os.fsencode(folder.absolute())).hexdigest()
