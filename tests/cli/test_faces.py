import numpy as np
import pytest

from stature.features.face_detection import only_face
from stature.formats import RecordingFile, write_csv
from stature.formats.pictures import read_picture
from tests.drawn_faces import portrait, save, scene
from tests.simulated import walk, walk_file


@pytest.fixture
def walks(tmp_path):
    """A folder of five people with three walks each, and a picture beside each walk."""
    for person in range(1, 6):
        for take in (1, 2, 3):
            path = walk_file(tmp_path / "walks", person, take)
            save(scene(portrait(person, take)), path.with_suffix(".png"))
    return tmp_path / "walks"


def test_pictures_are_ignored_until_faces_are_turned_on(stature, walks):
    assert {row["faces"] for row in stature("enroll", walks, "--json").rows} == {0}
    stature("faces", "on", "Simulated 02")
    rows = stature("enroll", walks, "--json").rows
    assert [row["person"] for row in rows if row["faces"]] == ["Simulated 02"] * 3
    assert len(stature("faces", "list", "Simulated 02", "--json").rows) == 3


def test_a_bad_picture_does_not_stop_its_recording(stature, tmp_path):
    path = walk_file(tmp_path, 1)
    save(scene(), path.with_suffix(".png"))
    ran = stature("enroll", path, "--faces")
    assert ran.status == 0
    assert "enrolled as Simulated 01" in ran.out
    assert "walk1.png: no face was found" in ran.out


def test_a_picture_beside_a_probe_is_used_but_not_stored(stature, gallery, walks, tmp_path):
    stature("enroll", walks, "--faces")
    path, picture = walk_file(tmp_path, 9), scene(portrait(4, 9))
    save(picture, path.with_name("walk1@3s.png"))

    def identify(*options):
        return stature("identify", path, "--method", "rcwa-af", "--json", *options).rows[0]

    found = identify()
    assert (found["faces"], found["candidates"][0]["person"]) == (1, "Simulated 04")
    assert identify("--seconds", 2)["faces"] == 0
    content = b"".join(each.read_bytes() for each in gallery.path.parent.iterdir())
    assert only_face(picture)[40].tobytes() not in content


def test_a_face_names_someone_only_with_a_method_that_uses_faces(stature, walks, tmp_path):
    stature("enroll", walks, "--faces")
    path = walk_file(tmp_path, 9)

    def named(face, *options):
        save(portrait(face, 9), path.with_suffix(".png"))
        return stature("identify", path, "--json", *options).rows[0]["person"]

    assert named(4, "--method", "cwa") == "Simulated 04"
    assert named(4, "--method", "cwa", "--claim", "Simulated 04") == "Simulated 04"
    assert named(4, "--method", "cwa", "--claim", "Simulated 02") is None
    assert named(9, "--method", "cwa") is None
    assert named(4) is None


def test_bad_photos_are_named_and_the_rest_are_added(stature, people, tmp_path):
    folder = tmp_path / "photos"
    save(portrait(1), folder / "1.pgm")
    save(scene(), folder / "2.jpg")
    save(scene(portrait(1), portrait(2)), folder / "3.jpg")
    (folder / "4.jpg").write_text("not a picture")
    assert "faces are off" in stature("faces", "add", "Simulated 01", folder).err

    stature("faces", "on", "Simulated 01")
    ran = stature("faces", "add", "Simulated 01", folder, tmp_path / "5.jpg", "--json")
    added, *refused = ran.rows
    assert (ran.status, added["status"]) == (1, "added")
    causes = ["no face", "2 faces", "not a JPEG", "no such file"]
    assert all(cause in row["error"] for cause, row in zip(causes, refused, strict=True))

    assert stature("faces", "remove", added["face_id"]).status == 0
    assert "no face in this gallery" in stature("faces", "remove", added["face_id"]).err


def test_turning_faces_off_erases_them(stature, walks):
    stature("enroll", walks / "Simulated 01", "--faces")
    assert "erased 3 faces" in stature("faces", "off", "Simulated 01", "--yes").out
    assert stature("faces", "list", "Simulated 01", "--json").rows == []


def test_orl_faces_in_larger_pictures_go_through_the_whole_path(stature, real_data, tmp_path):
    def photo(person, image):
        return real_data / "orl" / f"s{person + 20}" / f"{image}.pgm"

    people, expected = range(1, 11), []
    stature("enroll", *(walk_file(tmp_path / "walks", person) for person in people), "--faces")
    for person in people:
        name = f"Simulated {person:02}"
        stature("faces", "add", name, *(photo(person, image) for image in range(1, 6)))
        for image in range(6, 11):
            # Always the same stranger's body, so only the face can tell.
            path = tmp_path / "probes" / f"{person}_{image}.csv"
            write_csv(walk(99, seconds=1.0), path)
            face = read_picture(RecordingFile(photo(person, image)))
            picture = np.pad(face, ((40, 88), (150, 78)), constant_values=120)
            save(picture, path.with_suffix(".jpg"))
            expected.append(name)

    rows = stature("identify", tmp_path / "probes", "--method", "rcwa-af", "--json").rows
    ranked_first = np.array([row["candidates"][0]["person"] for row in rows])
    assert np.mean(ranked_first == expected) >= 0.94
    named = [
        row["person"] == name for row, name in zip(rows, expected, strict=True) if row["person"]
    ]
    assert len(named) > len(rows) / 2
    assert all(named)
