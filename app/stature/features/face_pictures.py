"""Faces from picture files: photos of a person, and pictures beside a recording."""

from collections.abc import Sequence
from dataclasses import replace

from stature.arrays import Pixels
from stature.errors import FileError
from stature.features.face_descriptors import spread_evenly
from stature.features.face_detection import only_face
from stature.formats import RecordingFile
from stature.formats.files import blamed_on
from stature.formats.pictures import Picture, read_picture
from stature.skeleton import Face, Recording

MOST_PICTURES_PER_BODY = 20


def read_face(file: RecordingFile) -> Pixels:
    """The crop of the one face in a picture file.

    Raises:
        FileError: If the file cannot be read, or shows no face or several.
    """
    with blamed_on(file.path):
        return only_face(read_picture(file))


def with_pictured_faces(
    body: Recording, ids: Sequence[str], pictures: Sequence[Picture]
) -> tuple[Recording, list[FileError]]:
    """A body with the faces that can only be its own, and the pictures that were passed over.

    Nothing says where in a picture a body stands, so each must show one face, and in a file of
    several bodies its name must say whose. `ids` are those of all the file's bodies.
    """
    own, faces, skipped = [], [], []
    for picture in pictures:
        if picture.body == body.body_id or (picture.body is None and len(ids) == 1):
            own.append(picture)
        elif picture.body not in ids:
            tags = " or ".join(f".body{each}" for each in ids)
            skipped.append(FileError(picture.file.path, f"its name must say whose it is: {tags}"))
    for picture in spread_evenly(own, MOST_PICTURES_PER_BODY):
        try:
            faces.append(Face(read_face(picture.file), picture.time))
        except FileError as error:
            skipped.append(error)
    return replace(body, faces=(*body.faces, *faces)), skipped
