from dataclasses import replace

import pytest

from stature.evaluation import load_folder
from stature.formats import RecordingFile, write_csv
from stature.progress import Cancelled
from stature.skeleton import KINECT_V1, KINECT_V2, Joint
from tests.simulated import walk, walk_file


@pytest.fixture
def folder(tmp_path):
    for person in (1, 2):
        for take in (1, 2):
            walk_file(tmp_path, person, take, seconds=1.5)
    return tmp_path


def causes(loaded):
    return {error.path.name: error.cause for error in loaded.errors}


def without(joint):
    return walk(3, seconds=1.5).with_joints(set(KINECT_V2.joints) - {joint})


def test_folders_name_people_and_keys_are_files(folder):
    dataset = load_folder(folder).dataset
    assert dataset.labels == {1: "Simulated 01", 2: "Simulated 02"}
    assert [each.person for each in dataset.walks] == [1, 1, 2, 2]
    assert dataset.walks[1].key == folder / "Simulated 01" / "walk2.csv"


def test_unusable_files_are_named_and_the_rest_go_on(folder):
    (folder / "Simulated 01" / "empty.csv").touch()
    write_csv(walk(3, seconds=0.5), folder / "Simulated 03" / "short.csv")
    write_csv(walk(3, seconds=1.5, layout=KINECT_V1), folder / "Simulated 03" / "old.csv")
    write_csv(without(Joint.FOOT_LEFT), folder / "Simulated 03" / "partial.csv")
    loaded = load_folder(folder)
    assert len(loaded.dataset.walks) == 4
    assert len(loaded.dataset.labels) == 2
    assert "empty" in causes(loaded)["empty.csv"]
    assert "only 0.50 s" in causes(loaded)["short.csv"]
    assert "Kinect v1 and the rest from Kinect v2" in causes(loaded)["old.csv"]
    assert causes(loaded)["partial.csv"].endswith("left foot")


def test_recordings_with_extra_joints_are_narrowed_to_the_rest(folder):
    for take in range(4):
        write_csv(without(Joint.THUMB_LEFT), folder / "Simulated 03" / f"{take}.csv")
    loaded = load_folder(folder)
    assert len(loaded.dataset.walks) == 8
    assert Joint.THUMB_LEFT not in loaded.dataset.skeleton.joints
    assert "extra joints in 4" in loaded.notes[0]


def test_a_copy_with_extra_joints_is_still_a_copy(tmp_path):
    walk_file(tmp_path, 3, seconds=1.5)
    write_csv(without(Joint.THUMB_LEFT), tmp_path / "Simulated 03" / "copy.csv")
    copy, original = load_folder(tmp_path).dataset.walks
    assert copy.sample.content_hash == original.sample.content_hash


@pytest.mark.parametrize(
    ("other_seconds", "body", "taken", "said"),
    [
        (2, None, "1", "took body 1"),
        (4, None, None, "pick one with `body`"),
        (4, "7", "7", None),
        (4, "9", None, "no body 9"),
    ],
)
def test_a_file_with_two_bodies(tmp_path, monkeypatch, other_seconds, body, taken, said):
    walk_file(tmp_path, 1)
    bodies = [replace(walk(2, seconds=other_seconds), body_id="7"), walk(1)]
    monkeypatch.setattr(RecordingFile, "read", lambda *_: bodies)
    loaded = load_folder(tmp_path, body=body)
    assert [each.sample.recording.body_id for each in loaded.dataset.walks] == list(taken or "")
    remarks = [*loaded.notes, *map(str, loaded.errors)]
    assert said in remarks[0] if said else not remarks


def test_reading_can_be_cancelled(folder):
    def cancel(step):
        raise Cancelled

    with pytest.raises(Cancelled):
        load_folder(folder, progress=cancel)


def test_a_file_without_the_body_asked_for_is_left_out(tmp_path):
    walk_file(tmp_path, 1)
    loaded = load_folder(tmp_path, body="9")
    assert (loaded.dataset.walks, causes(loaded)) == (
        [],
        {"walk1.csv": "it has no body 9, only 1 (5.0 s)"},
    )
