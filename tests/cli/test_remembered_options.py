from dataclasses import replace

import pytest

from stature.formats import ReadOptions, UpAxis, write_csv
from stature.gallery import remember_options
from tests.simulated import walk


@pytest.fixture
def tilted(tmp_path, people):
    """A folder of walks that lean by 45 degrees, which leaves their up axis open."""
    for person in (1, 2):
        for take in (8, 9):
            level, path = walk(person, take), tmp_path / f"set/Simulated 0{person}/{take}.csv"
            turn = [[1, 0, 0], [0, 0.7071, 0.7071], [0, -0.7071, 0.7071]]
            write_csv(replace(level, positions=level.positions @ turn), path)
            path.write_text(path.read_text().replace("layout", "remark"))
    return tmp_path / "set"


@pytest.mark.parametrize("command", ["inspect", "identify", "enroll", "evaluate", "live"])
def test_an_answer_from_the_window_holds_for_every_command(stature, gallery, tilted, command):
    arguments = ["--fast", "--source", f"replay:{tilted}"] if command == "live" else [tilted]
    asked = stature(command, *arguments)
    assert (asked.status, "settle it with --up " in asked.err) == (1, True)
    remember_options(gallery, tilted, ReadOptions(up=UpAxis.Y))
    assert stature(command, *arguments).status == 0


def test_an_option_outranks_what_is_remembered(stature, gallery, tilted):
    remember_options(gallery, tilted, ReadOptions(up=UpAxis.Y, frame_rate=10))
    rows = stature("inspect", tilted, "--frame-rate", 20, "--json").rows
    assert {row["frame_rate"] for row in rows} == {20}


def test_inspecting_needs_no_sound_gallery(stature, tilted, tmp_path):
    (tmp_path / "junk.db").write_text("junk" * 100)
    for db in (tmp_path / "junk.db", tmp_path / "absent.db"):
        assert stature("inspect", tilted, "--up", "y", db=db).status == 0
    assert not (tmp_path / "absent.db").exists()
