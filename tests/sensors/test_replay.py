import shutil
from dataclasses import replace

import numpy as np
import pytest

from stature.errors import StatureError
from stature.formats import write_csv
from stature.sensors import Replay, open_source
from stature.skeleton import KINECT_V1, KINECT_V2, Joint, Tracking, clean_recording
from stature.skeleton.simulation import Walker
from tests.sensors.fakes import WALK, first


def seen(frames):
    """Each tracker id's bodies, in order."""
    tracks = {}
    for frame in frames:
        for body in frame.bodies:
            tracks.setdefault(body.id, []).append(body)
    return tracks


def test_recordings_follow_one_another_with_fresh_ids_and_an_empty_room_between():
    other = Walker.numbered(2).walk(seconds=1, layout=KINECT_V1)
    frames = list(Replay([WALK, other], paced=False).frames())
    one, two = seen(frames).values()
    np.testing.assert_array_equal([body.positions for body in one], WALK.positions)
    np.testing.assert_array_equal([body.tracking for body in two], other.confidence)
    assert (frames[0].layout, frames[-1].layout) == (KINECT_V2, KINECT_V1)
    assert frames[len(WALK)].bodies == frames[-1].bodies == ()
    np.testing.assert_allclose(np.diff([frame.time for frame in frames]), 1 / 30)


def test_bodies_of_one_scene_are_seen_together():
    frames = list(Replay([[WALK, WALK.clip(0, 1)]], paced=False).frames())
    assert [len(frame.bodies) for frame in frames[:61]] == [2] * 30 + [1] * 30 + [0]


@pytest.mark.parametrize(("gap", "played"), [(5, 5), (1e6, 10)])
def test_a_gap_is_an_empty_room_of_bounded_length(gap, played):
    gapped = replace(WALK, times=WALK.times + gap * (WALK.times > 1))
    times = [frame.time for frame in Replay([gapped], paced=False).frames()]
    assert np.diff(times).max() < 0.05
    assert times[-1] == pytest.approx(WALK.seconds + played + 0.5, abs=0.15)


def test_absent_joints_stay_absent():
    part = replace(WALK.with_joints([Joint.HEAD, Joint.KNEE_LEFT]), confidence=None)
    (bodies,) = seen(Replay([part], paced=False).frames()).values()
    again = clean_recording(KINECT_V2, np.array([body.positions for body in bodies]))
    assert (again.skeleton, again.content_hash) == (part.skeleton, part.content_hash)
    assert sorted(bodies[0].tracking) == [Tracking.NONE] * 23 + [Tracking.TRACKED] * 2


def test_pace_leaves_the_times_alone():
    paced, fast = (first(Replay([WALK], paced=paced), 5) for paced in (True, False))
    assert [frame.time for frame in paced] == [frame.time for frame in fast]


@pytest.mark.parametrize("zipped", [False, True])
def test_a_bad_file_is_reported_once_and_the_rest_loop_on(tmp_path, zipped):
    path = tmp_path / "walks"
    path.mkdir()
    (path / "1.csv").write_text("not a skeleton")
    write_csv(WALK, path / "2.csv")
    if zipped:
        path = shutil.make_archive(path, "zip", path)
    source = open_source(f"replay:{path}", paced=False, loop=True)
    assert list(seen(first(source, 200))) == ["1", "2", "3"]
    (error,) = source.skipped
    assert error.path.name == "1.csv"
    assert error.cause


def test_a_loop_with_nothing_to_play_says_why(tmp_path):
    with pytest.raises(StatureError, match="holds no recordings"):
        first(open_source(f"replay:{tmp_path}", loop=True), 1)
