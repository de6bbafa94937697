"""Reading photos, and finding the pictures that lie beside a recording."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from stature.arrays import Pixels
from stature.errors import StatureError
from stature.formats import limits
from stature.formats.archives import list_members
from stature.formats.files import RecordingFile, blamed_on, natural_order

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm")
LONGEST_SIDE_PIXELS = 1920

_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM")
_TAGS = re.compile(
    r"""([._ -]body[_-]?(?P<body>[^._ @-]+))?
    ([._ -](face[_-]?\d*|\d+))?
    (@(?P<time>\d+(\.\d+)?)s)?""",
    re.IGNORECASE | re.VERBOSE,
)
"""What may follow a recording's name in a picture's, as in ``walk.body2.face3@1.5s.jpg``."""


@dataclass(frozen=True)
class Picture:
    """A picture beside a recording, with the body and the seconds that its name gives, if any."""

    file: RecordingFile
    body: str | None
    time: float | None


class PictureIndex:
    """Which pictures go with which recording. It lists each folder or archive only once."""

    def __init__(self) -> None:
        self._places: dict[Path, dict[Path, list[Picture]]] = {}

    def beside(self, file: RecordingFile) -> list[Picture]:
        """The pictures that are named after a recording, in natural order."""
        place = file.location if file.member else file.location.parent
        if place not in self._places:
            self._places[place] = _match_up(_neighbours(file))
        return self._places[place].get(_without_suffix(file), [])


def find_pictures(paths: Iterable[Path]) -> list[RecordingFile]:
    """The files named, and the pictures directly in the folders named. Never raises."""
    files = []
    for path in paths:
        if path.is_dir():
            pictures = list(filter(_is_picture, _files_in(path)))
            files += pictures or [RecordingFile(path, fault="it holds no pictures")]
        else:
            files.append(RecordingFile(path))
    return files


def read_picture(file: RecordingFile) -> Pixels:
    """In grey, turned as its rotation tag says, and shrunk to `LONGEST_SIDE_PIXELS` if larger.

    Raises:
        FileError: If it is no picture, a damaged one or too large.
    """
    from PIL import Image, ImageOps, UnidentifiedImageError

    Image.MAX_IMAGE_PIXELS = None  # Pillow would warn of sizes that `limits` allows
    with blamed_on(file.path):
        content = file.content(limits.MAX_PICTURE_BYTES)
        try:
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            limits.check_count(image.width * image.height, limits.MAX_PICTURE_PIXELS, "pixels")
            image.draft("L", (LONGEST_SIDE_PIXELS,) * 2)
            ImageOps.exif_transpose(image, in_place=True)
            # Eight bits would clip the 16 of an infrared camera.
            grey = image.convert("F" if image.mode[0] in "IF" else "L")
        except UnidentifiedImageError as error:
            raise StatureError("it is not a JPEG, PNG, BMP, TIFF, WebP or PGM picture") from error
        except (OSError, SyntaxError, ValueError) as error:
            raise StatureError(f"the picture is damaged ({error})") from error
    grey.thumbnail((LONGEST_SIDE_PIXELS,) * 2)
    levels = np.nan_to_num(np.asarray(grey), posinf=0).clip(0)
    return np.asarray(levels * (255 / max(255, levels.max())), np.uint8)


def _neighbours(file: RecordingFile) -> list[RecordingFile]:
    if file.member is None:
        return _files_in(file.location.parent)
    with blamed_on(file.location):
        return _in_order(replace(file, member=each) for each in list_members(file.location))


def _files_in(folder: Path) -> list[RecordingFile]:
    # Unlike `iterdir`, `glob` finds nothing in a folder that may be entered but not listed.
    return _in_order(RecordingFile(path) for path in folder.glob("[!.]*"))


def _in_order(files: Iterable[RecordingFile]) -> list[RecordingFile]:
    return sorted(files, key=lambda file: natural_order(file.path))


def _match_up(files: list[RecordingFile]) -> dict[Path, list[Picture]]:
    """Give each picture to the longest name that fits: ``a_2.jpg`` is ``a_2``'s before ``a``'s."""
    recordings = {_without_suffix(file) for file in files if not _is_picture(file)}
    pictures = defaultdict(list)
    for file in filter(_is_picture, files):
        folder, name = file.path.parent, file.path.stem
        for length in range(len(name), 0, -1):
            tags = _TAGS.fullmatch(name, length)
            if tags and (owner := folder / name[:length]) in recordings:
                time = float(tags["time"]) if tags["time"] else None
                pictures[owner].append(Picture(file, tags["body"], time))
                break
    return pictures


def _is_picture(file: RecordingFile) -> bool:
    return file.path.suffix.lower() in PICTURE_SUFFIXES


def _without_suffix(file: RecordingFile) -> Path:
    return file.path.parent / file.path.stem
