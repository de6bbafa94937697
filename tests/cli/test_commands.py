import json
import os
import subprocess
import sys
import zipfile

import pytest

from stature.skeleton import KINECT_V1, OPENNI
from tests.formats.samples import kgbd
from tests.simulated import enrol, walk, walk_file

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4


def test_from_simulated_walks_to_a_name(stature, tmp_path):
    walks = tmp_path / "walks"
    written = stature("simulate", walks, "--people", 4, "--seconds", 5, "--json").rows
    *enrolled, probe = [row["file"] for row in written]
    assert {row["status"] for row in stature("enroll", *enrolled, "--json").rows} == {"enrolled"}
    people = stature("people", "--json").rows
    assert [row["recordings"] for row in people] == [4, 4, 4, 3]

    [trained] = stature("train", "--method", "knn", "--set", "k=1", "--json").rows
    assert (trained["state"], trained["settings"]["k"]) == ("ready", 1)
    for method in ([], ["--method", "knn"]):
        [row] = stature("identify", probe, *method, "--json").rows
        assert (row["decision"], row["person"]) == ("match", "Simulated 04")
        assert row["person_id"] == row["candidates"][0]["person_id"] == people[3]["person_id"]
    assert "Simulated 04" in stature("identify", probe).out.splitlines()[0].rpartition(":")[2]


def test_a_stranger_is_unknown_and_that_is_no_error(stature, people, tmp_path):
    ran = stature("identify", walk_file(tmp_path, 40), "--json")
    [row] = ran.rows
    assert (ran.status, row["decision"], row["person"], row["person_id"]) == (
        0,
        "unknown",
        None,
        None,
    )
    assert len(row["candidates"]) == 5


def test_a_claim_is_checked(stature, people, tmp_path):
    probe = walk_file(tmp_path, 2, take=9)
    decisions = [
        stature("identify", probe, "--claim", name, "--json").rows[0]
        for name in ("simulated 02", "Simulated 03")
    ]
    assert [(row["decision"], row["person"]) for row in decisions] == [
        ("match", "Simulated 02"),
        ("unknown", None),
    ]
    assert "nobody in this gallery is named X" in stature("identify", probe, "--claim", "X").err


def test_too_short_a_start_is_insufficient(stature, people, tmp_path):
    [row] = stature("identify", walk_file(tmp_path, 2, take=9), "--seconds", 0.05, "--json").rows
    assert (row["decision"], row["person"]) == ("insufficient", None)


def test_another_layout_gets_a_message_until_it_is_enrolled(stature, gallery, people, tmp_path):
    probe = walk_file(tmp_path, 1, take=9, layout=KINECT_V1)
    ran = stature("identify", probe, "--json")
    assert (
        ran.status,
        "Kinect v1, but the gallery holds only Kinect v2" in ran.rows[0]["error"],
    ) == (1, True)
    assert enrol(gallery, 1, layout=KINECT_V1) == people[1]
    assert stature("identify", probe, "--json").rows[0]["candidates"][0]["person"] == "Simulated 01"


def test_inspect_gives_null_for_measures_without_their_joints(stature, tmp_path):
    [row] = stature("inspect", walk_file(tmp_path, 1, layout=OPENNI), "--json").rows
    assert (row["layout"], row["frames"], row["seconds"]) == ("openni", 150, 5)
    assert [index for index, value in enumerate(row["measures"]) if value is None] == [
        3,
        4,
        7,
        10,
        14,
        15,
        18,
        19,
        20,
        21,
        22,
    ]


def test_duplicates_pass_and_a_second_name_is_refused(stature, tmp_path):
    path = walk_file(tmp_path, 1)
    ran = stature("enroll", path, path, "--json")
    assert (ran.status, [row["status"] for row in ran.rows]) == (0, ["enrolled", "duplicate"])
    ran = stature("enroll", path, "--person", "Other", "--json")
    assert (ran.status, ran.rows[0]["status"]) == (1, "refused")
    assert "Simulated 01" in ran.rows[0]["error"]


def test_a_zip_enrols_by_a_pattern_on_its_names(stature, tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for number, take in [(1, 1), (1, 2), (2, 1)]:
            archive.write(walk_file(tmp_path, number, take), f"all/S{number}_take{take}.csv")
    rows = stature("enroll", tmp_path / "set.zip", "--pattern", "{person}_*", "--json").rows
    assert [row["person"] for row in rows] == ["S1", "S1", "S2"]


@pytest.mark.parametrize("command", ["inspect", "enroll", "identify"])
def test_each_bad_file_gets_one_message_and_the_rest_go_on(stature, people, tmp_path, command):
    good = walk_file(tmp_path, 1, take=9)
    contents = {
        "empty.txt": b"",
        "picture.png": PNG,
        "cut.txt": kgbd(walk(1, layout=KINECT_V1))[:-300].encode(),
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    bad = [tmp_path / name for name in (*contents, "missing.txt")]

    ran = stature(command, *bad, good, "--json")
    assert ran.status == 1
    assert [(row["file"], "error" in row) for row in ran.rows] == [
        *((str(path), True) for path in bad),
        (str(good), False),
    ]
    lines = stature(command, *bad).err.splitlines()
    assert [line.split(": ")[1] for line in lines] == [str(path) for path in bad]


@pytest.mark.parametrize("command", [[], ["people"], ["train"], ["enroll", "x"], ["identify", "x"]])
def test_a_file_that_is_no_gallery_gets_one_message(stature, tmp_path, command):
    (tmp_path / "photo.png").write_bytes(PNG)
    ran = stature(*command, db=tmp_path / "photo.png")
    assert (ran.status, ran.err) == (
        1,
        f"stature: {tmp_path / 'photo.png'}: it is not a Stature gallery\n",
    )


def test_reading_commands_create_no_gallery(stature, tmp_path):
    path = tmp_path / "typo.db"
    assert stature("people", "--json", db=path).rows == []
    assert "no gallery here yet" in stature("identify", "x", db=path).err
    assert not path.exists()


def test_erase_needs_an_id_for_a_shared_name(stature, gallery, tmp_path):
    enrol(gallery, 1, name="Twin")
    [second] = stature("enroll", walk_file(tmp_path, 2), "--person", "Twin", "--new", "--json").rows
    assert "pick one with --id" in stature("erase", "Twin", "--yes").err
    assert stature("erase", "Twin", "--id", second["person_id"], "--yes").status == 0
    assert [row["recordings"] for row in stature("people", "--json").rows] == [3]


def test_export_backup_and_restore(stature, people, tmp_path):
    assert stature("export", "features", tmp_path / "f.csv", "--json").rows[0]["count"] == 15
    stature("export", "recordings", tmp_path / "walks")
    again = stature("enroll", tmp_path / "walks", "--json").rows
    assert [row["status"] for row in again] == ["duplicate"] * 15
    stature("backup", tmp_path / "copy.db")
    stature("erase", "Simulated 01", "Simulated 02", "--yes")
    stature("restore", tmp_path / "copy.db", "--yes")
    assert len(stature("people", "--json").rows) == 5


def test_live_names_a_replay_and_ends_with_it(stature, people, tmp_path):
    for number in (2, 40):
        walk_file(tmp_path / "visits", number, take=9)
    ran = stature("live", "--source", f"replay:{tmp_path / 'visits'}", "--fast", "--json")
    assert [(row["track"], row["decision"], row["person"]) for row in ran.rows] == [
        (1, "match", "Simulated 02"),
        (2, "unknown", None),
    ]


def test_without_a_display_the_demo_prints_a_run_and_needs_no_qt():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    command = [sys.executable, "-X", "importtime", "-m", "stature", "demo", "--json"]
    ran = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    rows = [json.loads(line) for line in ran.stdout.splitlines()]
    assert {row["decision"] for row in rows} == {"match", "unknown"}
    assert all(row["simulated"] for row in rows)
    assert not any(heavy in ran.stderr for heavy in ("PySide6", "tensorflow", "sklearn"))


def test_the_public_set_enrols_and_knn_finds_most_third_walks(stature, real_data):
    files = sorted((real_data / "kgbd").glob("*/*.txt"))
    thirds = [path for path in files if path.name == "3.txt"]
    rows = stature("enroll", *(path for path in files if path not in thirds), "--json").rows
    assert [row["file"] for row in rows if row["status"] != "enrolled"] == [
        str(real_data / "kgbd/Person064/5.txt")
    ]
    assert len(stature("people", "--json").rows) == 164
    rows = stature("identify", *thirds, "--method", "knn", "--json").rows
    hits = [
        row["candidates"][0]["person"] == path.parent.name
        for row, path in zip(rows, thirds, strict=True)
    ]
    assert sum(hits) >= 0.9 * len(thirds)


def test_enrolment_warns_of_a_walk_that_is_not_the_persons(stature, people, tmp_path):
    paths = [walk_file(tmp_path, number, take=9) for number in (1, 2, 40)]
    ran = stature("enroll", *paths, "--person", "Simulated 01", "--json")
    assert (ran.status, {row["status"] for row in ran.rows}) == (0, {"enrolled"})
    assert [row["warning"] for row in ran.rows[1:]] == [
        "it fits Simulated 02 better",
        "it disagrees with this person's other walks",
    ]
    first = stature("check", "--json").rows[0]
    assert (first["file"], first["other"]) == (str(paths[1]), "Simulated 02")


def test_ordinary_enrolments_raise_no_warning(stature, people, tmp_path):
    paths = [walk_file(tmp_path, number, take) for number in (5, 6, 7) for take in (8, 9)]
    assert [row["warning"] for row in stature("enroll", *paths, "--json").rows] == [None] * 6
    assert stature("check", "--json").rows == []


def test_evaluate_tests_with_strangers_and_writes_a_report(stature, qapp, tmp_path):
    stature("simulate", tmp_path / "walks", "--people", 6, "--walks", 2, "--seconds", 4)
    [row] = stature("evaluate", tmp_path / "walks", "--report", tmp_path / "r.html", "--json").rows
    assert (row["open_set"]["enrolled"], row["open_set"]["strangers_accepted"]) == (3, 0)
    report = (tmp_path / "r.html").read_text()
    assert report.count("src=") == report.count('src="data:image/png') == 8
    assert "numpy" in report
