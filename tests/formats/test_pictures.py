import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from stature.errors import FileError
from stature.formats import RecordingFile, find_files
from stature.formats.pictures import PICTURE_SUFFIXES, PictureIndex, read_picture
from tests.drawn_faces import portrait, save, scene


def read(path):
    return read_picture(RecordingFile(path))


def differs_by(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("suffix", PICTURE_SUFFIXES)
def test_colour_pictures_are_read_in_grey_and_never_taken_for_recordings(tmp_path, suffix):
    path = save(np.dstack([portrait(1)] * 3), tmp_path / f"é 名{suffix}")
    assert differs_by(read(path), portrait(1)) < 3
    assert find_files([tmp_path])[0].fault == "it holds no recordings"


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
@pytest.mark.parametrize(("tag", "turns"), [(6, 1), (3, 2), (8, 3)])
def test_a_rotation_tag_is_obeyed(tmp_path, suffix, tag, turns):
    upright, exif = scene(portrait(1)), Image.Exif()
    exif[ExifTags.Base.Orientation] = tag
    path = save(np.rot90(upright, turns), tmp_path / f"photo{suffix}", exif=exif)
    assert differs_by(read(path), upright) < 2


def test_sixteen_bits_are_scaled_rather_than_clipped(tmp_path):
    levels = np.arange(256).reshape(16, 16)
    assert differs_by(read(save((levels * 257).astype(np.uint16), tmp_path / "ir.png")), levels) < 1


def test_a_large_picture_is_shrunk_and_a_huge_one_refused_unread(tmp_path):
    assert read(save(np.zeros((2000, 4000), np.uint8), tmp_path / "large.jpg")).shape == (960, 1920)
    (tmp_path / "huge.pgm").write_bytes(b"P5 60000 60000 255\n")
    with pytest.raises(FileError, match="3,600,000,000 pixels; the limit is"):
        read(tmp_path / "huge.pgm")


@pytest.mark.parametrize(("content", "cause"), [(b"", "not a JPEG"), (b"P5 9 9 255\n", "damaged")])
def test_other_files_are_refused_by_cause(tmp_path, content, cause):
    (tmp_path / "photo.jpg").write_bytes(content)
    with pytest.raises(FileError, match=cause):
        read(tmp_path / "photo.jpg")


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.sampled_from(PICTURE_SUFFIXES), st.integers(0, 150), st.binary(max_size=4))
def test_damage_gives_a_picture_or_a_file_error(tmp_path_factory, suffix, at, junk):
    path = save(portrait(1), tmp_path_factory.getbasetemp() / f"damaged{suffix}")
    content = path.read_bytes()
    path.write_bytes(content[:at] + junk + content[at + 4 :])
    try:
        assert read(path).ndim == 2
    except FileError:
        return


NAMES = {
    "walk.jpg": ("walk.csv", None, None),
    "walk_1.PNG": ("walk.csv", None, None),
    "walk.face3@1.5s.jpg": ("walk.csv", None, 1.5),
    "walk.body2.jpg": ("walk.csv", "2", None),
    "walk-body_72-004@2s.jpg": ("walk.csv", "72", 2),
    "walk_2.jpg": ("walk_2.csv", None, None),
    "walk_2_1.jpg": ("walk_2.csv", None, None),
}
UNRELATED = ["walk2.jpg", "walk_friend.jpg", "other/walk.jpg", "walk.csv", "walk_2.csv"]


@pytest.mark.parametrize("zipped", [False, True])
def test_pictures_go_to_the_recording_that_they_are_named_after(tmp_path, zipped):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name in [*NAMES, *UNRELATED]:
            archive.writestr(f"walks/{name}", "")
        archive.extractall(tmp_path)
    index = PictureIndex()
    assert NAMES == {  # noqa: SIM300
        picture.file.path.name: (file.path.name, picture.body, picture.time)
        for file in find_files([tmp_path / ("all.zip" if zipped else "walks")])
        for picture in index.beside(file)
    }
