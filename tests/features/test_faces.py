from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from stature.errors import StatureError
from stature.features.face_descriptors import describe_face
from stature.features.face_detection import CROP_SHAPE, face_in_head_patch, find_faces, only_face
from stature.features.face_pictures import with_pictured_faces
from stature.formats import RecordingFile
from stature.formats.pictures import PictureIndex
from stature.skeleton import Face
from tests.drawn_faces import SIDE, crop, portrait, save, scene
from tests.simulated import walk


def whose(found):
    known = np.array([describe_face(crop(person))[0] for person in range(1, 6)])
    return (describe_face(found) @ known.T).max(axis=0).argmax() + 1


@pytest.mark.parametrize("zoom", [0.5, 1, 4])
def test_a_face_in_a_scene_is_framed_like_a_tight_crop(zoom):
    found = only_face(cv2.resize(scene(portrait(2, 9)), None, fx=zoom, fy=zoom))
    assert found.shape == CROP_SHAPE
    assert whose(found) == 2


@pytest.mark.parametrize("degrees", [-30, 30])
def test_a_tilted_face_is_found(degrees):
    picture = scene(portrait(2))
    turn = cv2.getRotationMatrix2D((150, 100), degrees, 1)
    tilted = cv2.warpAffine(picture, turn, picture.shape[::-1], borderValue=70)
    assert only_face(tilted).mean() == pytest.approx(crop(2).mean(), rel=0.1)


def test_no_face_and_two_faces_are_explained():
    with pytest.raises(StatureError, match="no face"):
        only_face(scene())
    with pytest.raises(StatureError, match="2 faces"):
        only_face(scene(portrait(1), portrait(2)))


@given(arrays(np.uint8, st.tuples(st.integers(1, 70), st.integers(1, 70))))
def test_patterns_of_any_shape_hold_no_face(picture):
    assert find_faces(picture) == []
    assert face_in_head_patch(picture) is None


def test_a_head_patch_gives_only_the_face_at_its_middle():
    assert whose(face_in_head_patch(np.pad(portrait(3, 9), 60, "edge"))) == 3
    assert face_in_head_patch(np.pad(portrait(3, 9), (0, SIDE), "edge")) is None


def test_a_clip_keeps_its_own_faces_on_its_own_clock():
    faces = tuple(Face(crop(1), time) for time in (None, 0.5, 2.5, 4.0))
    recording = replace(walk(1), faces=faces)
    assert [face.time for face in recording.clip(2, 3).faces] == [None, pytest.approx(0.5)]
    assert [face.time for face in recording.take(recording.times > 9).faces] == [None]


def test_with_several_bodies_a_face_goes_only_to_the_body_named(tmp_path):
    (tmp_path / "walk.csv").touch()
    for name, person in {"walk": 1, "walk.body7": 2, "walk.body8@1.5s": 3, "walk.body9": 4}.items():
        save(portrait(person), tmp_path / f"{name}.png")
    save(scene(portrait(4), portrait(5)), tmp_path / "walk.body8.2.png")
    pictures = PictureIndex().beside(RecordingFile(tmp_path / "walk.csv"))
    bodies = [replace(walk(1), body_id=body_id) for body_id in "78"]

    second, skipped = with_pictured_faces(bodies[1], [each.body_id for each in bodies], pictures)
    assert [(whose(face.crop), face.time) for face in second.faces] == [(3, 1.5)]
    assert {error.path.name: error.cause[:16] for error in skipped} == {
        "walk.png": "its name must sa",
        "walk.body9.png": "its name must sa",
        "walk.body8.2.png": "it shows 2 faces",
    }
    alone, _ = with_pictured_faces(bodies[0], [bodies[0].body_id], pictures)
    assert sorted(whose(face.crop) for face in alone.faces) == [1, 2]
