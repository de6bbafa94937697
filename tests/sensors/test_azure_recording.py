import multiprocessing
import sys
import time
from contextlib import closing

import numpy as np
import pytest

import stature
from stature.errors import FileError
from stature.formats import find_files, limits, write_csv
from stature.progress import Cancelled, surrounded_by
from stature.sensors import Supervisor, open_source
from stature.skeleton import AZURE
from stature.skeleton.simulation import Walker
from tests.sensors.fakes import first, write_mkv

TRACKED = Walker.numbered(1).walk(layout=AZURE)

pytestmark = pytest.mark.usefixtures("fake_azure")


def test_it_is_read_at_its_own_clock_whatever_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    path = write_mkv(tmp_path / "Walk.MKV", 60, colour_only=[0, 30], empty=[58, 59])
    [walk] = stature.read(path)
    seen = np.delete(np.arange(58), [0, 30])
    assert (walk.layout, walk.dropped) == (AZURE, {"no body": 2})
    np.testing.assert_allclose(walk.positions, TRACKED.positions[seen], atol=1e-6)
    np.testing.assert_allclose(walk.times, (seen - 1) * 0.033333, atol=1e-6)
    assert "pykinect_azure" not in sys.modules


def test_tracking_reports_to_the_work_around_it_which_can_cancel(tmp_path):
    path, labels = write_mkv(tmp_path / "walk.mkv"), []

    def cancel_soon(step):
        labels.append(step.label)
        if len(labels) > 3:
            raise Cancelled

    with surrounded_by(cancel_soon), pytest.raises(Cancelled):
        stature.read(path)
    assert labels[-1] == "Tracking frame 3"
    assert not multiprocessing.active_children()
    assert len(stature.read(path)[0]) > 3


def test_it_is_tracked_once_unless_it_changes(tmp_path, fake_azure):
    path = write_mkv(tmp_path / "walk.mkv")
    [once] = stature.read(path)
    fake_azure("no sdk")
    assert stature.read(path)[0].content_hash == once.content_hash
    with pytest.raises(FileError, match=r"(?s)walk.mkv: .*not installed.*3\. Install.*pip install"):
        stature.read(write_mkv(path, 100))


def test_a_folder_gives_its_recordings_but_not_videos_or_what_was_exported(tmp_path):
    for name in ("new.mkv", "exported.mkv"):
        write_mkv(tmp_path / name)
    write_csv(TRACKED, tmp_path / "exported.csv")
    (tmp_path / "new.png").touch()
    (tmp_path / "holiday.mkv").write_bytes(b"\x1a\x45\xdf\xa3 some video")
    assert [file.path.name for file in find_files([tmp_path])] == ["exported.csv", "new.mkv"]
    with pytest.raises(FileError, match="not a recording from an Azure Kinect"):
        stature.read(tmp_path / "holiday.mkv")


def test_one_under_another_suffix_is_told_to_be_renamed(tmp_path):
    with pytest.raises(FileError, match=r"named \.mkv"):
        stature.read(write_mkv(tmp_path / "walk.dat"))


def test_it_is_enrolled_and_identified(tmp_path):
    with stature.Gallery(tmp_path / "gallery.db") as gallery:
        gallery.enroll(write_mkv(tmp_path / "One" / "walk.mkv", len(TRACKED)).parent)
        [result] = gallery.identify(write_mkv(tmp_path / "visit.mkv", len(TRACKED) - 30))
    assert result.person == "One"


def test_a_slow_reader_loses_no_frame(tmp_path):
    path = write_mkv(tmp_path / "walk.mkv", 1500)
    with open_source(f"azure:{path}", paced=False) as source, closing(source.frames()) as frames:
        times = [next(frames).time]
        time.sleep(0.5)
        times += [frame.time for frame in frames]
    np.testing.assert_allclose(times, np.arange(1500) * 0.033333, atol=1e-6)
    assert not source.dropped


def test_a_replay_of_it_loops_with_new_ids_and_gives_faces(tmp_path):
    path = write_mkv(tmp_path / "walk.mkv", 2)
    frames = first(open_source(f"replay:{path}", faces=True, paced=False, loop=True), 18)
    assert [body.id for frame in frames for body in frame.bodies] == ["1", "1", "1.1", "1.1"]
    np.testing.assert_allclose(np.diff([frame.time for frame in frames]), 1 / 30, atol=1e-4)
    assert frames[0].bodies[0].head_patch.max() > 100


def test_a_stuck_clock_gives_way_to_the_recorded_rate_and_not_to_the_hosts(tmp_path, fake_azure):
    fake_azure("no clock")
    source = Supervisor(open_source(f"azure:{write_mkv(tmp_path / 'walk.mkv', 9)}", paced=False))
    np.testing.assert_allclose([frame.time for frame in source.frames()], np.arange(9) / 15)
    [note] = source.status.notes
    assert "15 frames a second" in note


@pytest.mark.parametrize(
    ("recorded", "cause"),
    [
        ({"opens": False}, "Failed to open recording!\n  1. Check"),
        ({"depth": False}, "recorded without depth"),
        ({"frames": 0}, "no depth picture"),
        ({"damaged_at": 5}, "damaged at frame 6"),
    ],
)
def test_a_bad_recording_is_refused_by_name_and_never_retried(tmp_path, recorded, cause):
    path = write_mkv(tmp_path / "walk.mkv", **recorded)
    with pytest.raises(FileError, match=cause) as refusal:
        list(Supervisor(open_source(f"azure:{path}", paced=False, loop=True)).frames())
    assert refusal.value.path == path


def test_a_recording_of_an_empty_room_says_so(tmp_path):
    with pytest.raises(FileError, match="holds no body"):
        stature.read(write_mkv(tmp_path / "walk.mkv", 2, empty=[0, 1]))
