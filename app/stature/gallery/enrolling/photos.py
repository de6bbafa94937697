"""Adding photos to a person. Only the face's crop is kept, and only if their faces are on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from stature.errors import FileError
from stature.features.face_pictures import read_face
from stature.formats import RecordingFile
from stature.formats.pictures import find_pictures
from stature.gallery.storage.faces import find_crop, person_with_faces_on, store_crops
from stature.gallery.storage.people import person_with_id
from stature.gallery.storage.store import GalleryError, GalleryStore
from stature.progress import Progress, counted, silent


@dataclass(frozen=True)
class AddedPhoto:
    """A photo whose face is now the person's; not `is_new` if it was so already."""

    source: str
    face_id: int
    is_new: bool


def add_photos(
    gallery: GalleryStore, person_id: int, paths: Sequence[Path], progress: Progress = silent
) -> Iterator[AddedPhoto | FileError]:
    """Keep the face in each photo. A bad one gives its error instead, and the rest go on.

    Args:
        paths: Photos, or folders of them.

    Raises:
        StatureError: If the person's faces are off.
    """
    with gallery.reading() as session:
        person_with_faces_on(session, person_id)
    for file in counted(find_pictures(paths), "Finding faces", progress):
        try:
            yield _add_photo(gallery, person_id, file)
        except GalleryError:
            raise
        except FileError as error:
            yield error


def _add_photo(gallery: GalleryStore, person_id: int, file: RecordingFile) -> AddedPhoto:
    crop = read_face(file)
    with gallery.writing() as session:
        person = person_with_faces_on(session, person_id)
        twin = find_crop(session, crop)
        if twin is None:
            [face_id] = store_crops(session, person, [crop])
            return AddedPhoto(str(file.path), face_id, is_new=True)
        if twin.person_id != person_id:
            owner = person_with_id(session, twin.person_id)
            raise FileError(file.path, f"this photo is already kept for {owner.label}")
        return AddedPhoto(str(file.path), twin.face_id, is_new=False)
