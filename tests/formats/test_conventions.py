import pickle
from datetime import datetime, timedelta

import numpy as np
import pytest

from stature.errors import FileError
from stature.formats import AmbiguousFileError, JointOrder, ReadOptions, Units, UpAxis
from stature.skeleton import KINECT_V1, Joint
from tests.formats import samples
from tests.formats.samples import assert_same_walk, long, numbers, read, text, walk, wide

TRACKING_IDS = ["72057594037927937", "72057594037927938"]


@pytest.mark.parametrize("scale", [1, 100, 1000])
@pytest.mark.parametrize(
    ("axes", "signs"),
    [
        ([0, 1, 2], [1, 1, 1]),
        ([0, 2, 1], [1, -1, 1]),
        ([0, 1, 2], [-1, -1, 1]),
        ([0, 2, 1], [1, 1, -1]),
        ([1, 0, 2], [1, -1, 1]),
        ([1, 0, 2], [-1, 1, 1]),
        pytest.param([0, 1, 2], [-1, 1, 1], id="mirrored x"),
        pytest.param([0, 1, 2], [1, -1, 1], id="mirrored y"),
        pytest.param([0, 1, 2], [1, 1, -1], id="mirrored z"),
        pytest.param([0, 2, 1], [1, 1, 1], id="y and z exchanged"),
    ],
)
def test_anatomy_tells_units_up_axis_and_handedness(tmp_path, scale, axes, signs):
    positions = walk().positions[..., axes] * np.multiply(signs, scale)
    assert_same_walk(read(tmp_path, wide(walk(), positions=positions)), walk())


def test_inches_are_not_taken_for_a_small_child(tmp_path):
    rows = wide(walk(), positions=walk().positions / 0.0254)
    with pytest.raises(AmbiguousFileError, match=r"0\.\d\d m tall.*`units`: cm") as caught:
        read(tmp_path, rows)
    assert pickle.loads(pickle.dumps(caught.value)).candidates == caught.value.candidates
    assert caught.value.candidates[0] == ReadOptions(units=Units.CENTIMETRES)
    assert all(read(tmp_path, rows, options) for options in caught.value.candidates)


def test_a_tilted_body_raises_a_question_that_keeps_earlier_answers(tmp_path):
    cos, sin = np.cos(np.radians(45)), np.sin(np.radians(45))
    rows = wide(walk(), positions=walk().positions @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    with pytest.raises(AmbiguousFileError, match="`up`") as caught:
        read(tmp_path, rows, ReadOptions(frame_rate=25))
    assert {options.up for options in caught.value.candidates[:2]} == {UpAxis.Y, UpAxis.MINUS_X}
    [recording] = read(tmp_path, rows, caught.value.candidates[0])
    assert recording.frame_rate == pytest.approx(25)


def test_odd_proportions_leave_the_joint_order_to_the_user(tmp_path):
    original = walk(KINECT_V1)
    positions = original.positions.copy()
    positions[:, KINECT_V1.joints.index(Joint.HIP_CENTER)] += [0, 0, 0.7]
    rows = list(map(numbers, positions))
    with pytest.raises(AmbiguousFileError, match="`joint_order`"):
        read(tmp_path, rows)
    [recording] = read(tmp_path, rows, ReadOptions(joint_order=JointOrder.KINECT_V1))
    np.testing.assert_array_equal(recording.positions, positions)


def stamped(stamp, title="Timestamp", original=None):
    header, *rows = wide(original or walk())
    return [[title, *header[1:]], *([stamp(n / 30), *row[1:]] for n, row in enumerate(rows))]


def time_of_day(seconds):
    return datetime(2024, 12, 31, 23, 59, 59) + timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "stamp",
    [
        pytest.param(lambda t: 1.7e9 + t, id="Unix seconds"),
        pytest.param(lambda t: round(1.7e12 + t * 1e3), id="milliseconds"),
        pytest.param(lambda t: round(t * 1e6), id="microseconds"),
        pytest.param(lambda t: 638 * 10**15 + round(t * 1e7), id="Windows ticks"),
        pytest.param(lambda t: round(t * 1e9), id="nanoseconds"),
        pytest.param(lambda t: round(t * 30), id="frame numbers"),
        pytest.param(lambda t: (59.2 + t) % 60, id="wrapping each minute"),
        pytest.param(lambda t: round(500 + t * 1e3) % 1000, id="wrapping each second"),
        pytest.param(lambda t: round(2**32 - 900 + t * 1e3) % 2**32, id="overflowing"),
        pytest.param(lambda t: time_of_day(t).isoformat(), id="over midnight"),
        pytest.param(lambda t: f"{time_of_day(t):%H:%M:%S:%f}"[:-3], id="with colons"),
        pytest.param(lambda t: f"{time_of_day(t):%M:%S.%f}", id="minutes"),
        pytest.param(lambda t: 0, id="standing still"),
    ],
)
def test_clocks_of_any_kind(tmp_path, stamp):
    assert_same_walk(read(tmp_path, stamped(stamp)), walk())


def test_a_clock_in_whole_seconds_is_spread_over_its_frames(tmp_path):
    original = walk(seconds=5)
    assert_same_walk(read(tmp_path, stamped(lambda t: int(t + 7.51), original=original)), original)


def test_a_clock_in_a_spreadsheets_days(tmp_path):
    assert_same_walk(read(tmp_path, stamped(lambda t: t / 86400)), walk())


def test_a_clock_of_unknown_unit_raises_a_question(tmp_path):
    rows = stamped(lambda t: t / 3600)
    with pytest.raises(AmbiguousFileError, match="`frame_rate`") as caught:
        read(tmp_path, rows)
    assert_same_walk(read(tmp_path, rows, caught.value.candidates[0]), walk())


@pytest.mark.parametrize("rate", [0, -30, float("nan"), float("inf")])
def test_an_impossible_frame_rate_is_refused(tmp_path, rate):
    with pytest.raises(FileError, match="frame rate must lie between"):
        read(tmp_path, wide(walk()), ReadOptions(frame_rate=rate))


def test_a_frame_rate_above_the_header_is_used(tmp_path):
    [recording] = read(tmp_path, [["Frame rate", "15"], *(row[1:] for row in wide(walk()))])
    assert recording.frame_rate == pytest.approx(15)


def test_gaps_stay_and_dropped_frames_are_counted_by_reason(tmp_path):
    header, *rows = wide(walk())
    rows[5][1:] = [0] * 75
    rows[7][9] = "NaN"
    rows[9][0] = 1e9
    rows = rows[:20] + rows[19:30] + rows[40:]
    [recording] = read(tmp_path, [header, *rows])
    assert recording.dropped == {"zeros": 1, "missing values": 2, "repeated time": 1}
    kept = np.delete(walk().times, [5, 7, 9, *range(30, 40)])
    np.testing.assert_allclose(recording.times, kept, atol=1e-4)


def test_frames_written_twice_without_a_clock_count_once(tmp_path):
    [recording] = read(tmp_path, list(map(numbers, walk().positions.repeat(2, axis=0))))
    assert recording.dropped == {"repeated time": len(walk())}
    np.testing.assert_allclose(recording.times, walk().times)


def two_people():
    return walk().positions, walk(number=2).positions + np.float32([4, 0, 0])


def in_turns(*tables):
    return [row for rows in zip(*tables, strict=True) for row in rows]


@pytest.mark.parametrize(
    ("title", "ids"),
    [("TrackingId", TRACKING_IDS), ("Body", ["007", "7"]), (None, ["3", "5"]), (None, None)],
)
def test_bodies_in_turns_become_separate_recordings(tmp_path, title, ids):
    tables = [wide(walk(), positions=positions)[1:] for positions in two_people()]
    if ids:
        tables = [[[body, *row] for row in rows] for body, rows in zip(ids, tables, strict=True)]
    header = [[title, *wide(walk())[0]]] if title else []
    recordings = read(tmp_path, header + in_turns(*tables))
    assert [recording.body_id for recording in recordings] == (ids or ["1", "2"])
    for recording, positions in zip(recordings, two_people(), strict=True):
        np.testing.assert_array_equal(recording.positions, positions)
        assert recording.frame_rate == pytest.approx(30, rel=0.01)


def test_bodies_side_by_side(tmp_path):
    first, second = (
        wide(walk(), f"Body{body}_{{joint}}_{{axis}}", positions)
        for body, positions in enumerate(two_people(), 1)
    )
    recordings = read(tmp_path, [a + b[1:] for a, b in zip(first, second, strict=True)])
    np.testing.assert_array_equal([recording.positions for recording in recordings], two_people())


def test_bodies_in_a_long_table(tmp_path):
    walks = walk(), walk(number=2)
    first, second = map(long, walks, TRACKING_IDS)
    recordings = read(tmp_path, first[:1] + in_turns(first[1:], second[1:]))
    assert [recording.body_id for recording in recordings] == TRACKING_IDS
    for recording, original in zip(recordings, walks, strict=True):
        assert_same_walk([recording], original)


def test_slots_that_hold_nobody_are_no_bodies(tmp_path):
    header, *rows = wide(walk())
    empty = [[0, row[0], *[0] * 75] for row in rows]
    table = [["body", *header], *in_turns(empty, empty, [[4, *row] for row in rows])]
    assert_same_walk(read(tmp_path, table), walk())


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(lambda: text(samples.long(walk())), id="long"),
        pytest.param(lambda: text(wide(walk())), id="wide"),
        pytest.param(lambda: samples.gist(walk()), id="headerless"),
        pytest.param(lambda: samples.ntu([{7: frame} for frame in walk().positions]), id="NTU"),
    ],
)
def test_a_truncated_walk_says_so(tmp_path, content):
    whole = content()
    [recording] = read(tmp_path, whole[: len(whole) * 91 // 120])
    assert len(recording) in (44, 45)
    assert list(recording.dropped) == ["cut off by the end of the file"]
    with pytest.raises(FileError, match="cut short"):
        read(tmp_path, whole[: len(whole) * 11 // 120])


def test_a_truncated_copy_of_a_bare_list_of_joints_is_refused(tmp_path):
    whole = samples.kgbd(walk(KINECT_V1))
    with pytest.raises(FileError, match="cut short: it ends in the middle of frame 46"):
        read(tmp_path, whole[: len(whole) * 91 // 120])
