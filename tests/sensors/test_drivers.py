import sys
import threading
from collections import Counter
from contextlib import closing
from functools import partial
from itertools import islice

import kinect_next
import numpy as np
import pytest

from stature.sensors import Body, Drop, SensorError, SourceState, Supervisor, open_source
from stature.sensors.azure import read_azure
from stature.sensors.heads import LARGEST_PATCH_PIXELS, with_head_patches
from stature.sensors.kinect2 import read_kinect2
from stature.sensors.process import ProcessSource
from stature.sensors.source import finite_bodies
from stature.skeleton import AZURE, KINECT_V2, Tracking
from tests.sensors.fakes import WALK, first, flood, read_fake_kinect2


def drive(driver, frames, faces=False):
    with closing(driver(Counter(), faces=faces)) as stream:
        return list(islice(stream, frames))


def spot(patch):
    """Where the bright pixels lie, from the middle, in shares of the patch's rows and columns."""
    return np.argwhere(patch > 100).mean(axis=0) / patch.shape - 0.5


def test_kinect2_skips_sets_without_a_body_frame_and_empty_slots():
    frames = drive(read_fake_kinect2, 4)
    assert {body.id for frame in frames for body in frame.bodies} == {"72057594037928000"}
    np.testing.assert_array_equal([f.bodies[0].positions for f in frames], WALK.positions[:4])
    np.testing.assert_array_equal([f.bodies[0].tracking for f in frames], WALK.confidence[:4])
    np.testing.assert_allclose(np.diff([frame.time for frame in frames]), 1 / 30, atol=1e-6)


def test_the_layout_has_the_drivers_joint_order():
    ours = {"SPINE_BASE": "HIP_CENTER", "SPINE_MID": "SPINE", "SPINE_SHOULDER": "SHOULDER_CENTER"}
    theirs = [ours.get(kind.name, kind.name) for kind in kinect_next.JointType]
    assert theirs == [joint.name for joint in KINECT_V2.joints]


def test_kinect2_patches_are_unmirrored():
    down, right = spot(drive(read_fake_kinect2, 1, faces=True)[0].bodies[0].head_patch)
    assert abs(down) < 0.03
    assert -0.2 < right < -0.05


def test_a_silent_kinect2_gives_steps():
    with pytest.raises(SensorError, match=r"No Kinect v2 answers.*\n  1\. Plug in"):
        drive(partial(read_fake_kinect2, frames=2), 3)


@pytest.mark.skipif(sys.platform == "win32", reason="a real sensor might answer")
def test_the_real_kinect2_driver_gives_steps_off_windows():
    with pytest.raises(SensorError, match=r"only supported on 64-bit Windows.\n  1\. "):
        first(open_source("kinect2"), 1)


@pytest.mark.parametrize(
    ("driver", "module"), [(read_kinect2, "kinect_next"), (read_azure, "pykinect_azure")]
)
def test_a_missing_driver_gives_steps(monkeypatch, driver, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(SensorError, match=r"(?s)not installed.*3\. Install.*pip install"):
        drive(driver, 1)


def test_azure_is_converted_to_camera_space_and_released(fake_azure):
    frames = drive(read_azure, 3, faces=True)
    fake = sys.modules["pykinect_azure"]
    positions = [frame.bodies[0].positions for frame in frames]
    np.testing.assert_allclose(positions, fake.WALK.positions[:3], atol=1e-6)
    assert frames[0].layout == AZURE
    assert frames[0].bodies[0].tracking[:4].tolist() == [0, 1, 2, 2]
    assert np.abs(spot(frames[0].bodies[0].head_patch)).max() < 0.03
    assert fake.released == ["tracker", "device"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [("no sdk", r"load library\n  1\. Install"), ("no sensor", r"Device failed!\n  1\. Plug in")],
)
def test_azures_exits_become_steps(fake_azure, fault, message):
    fake_azure(fault)
    with pytest.raises(SensorError, match=message):
        drive(read_azure, 1)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("drops", "Get capture failed"), ("hangs", "sent nothing"), ("crashes", "stopped")],
)
def test_a_failing_driver_is_restarted(fake_azure, capfd, fault, reason):
    fake_azure(fault)
    source = ProcessSource("Azure", partial(read_azure, faces=False), patience=1.0)
    with Supervisor(source, retry_seconds=0) as supervisor:
        for frame in supervisor.frames():
            if frame.idle:
                assert supervisor.status.state is SourceState.RECONNECTING
                assert reason in supervisor.status.reason
            elif supervisor.status.reconnections:
                supervisor.close()
    assert frame.bodies[0].id == "1.1"
    assert capfd.readouterr().out == ""


def test_closing_interrupts_a_hung_driver(fake_azure):
    fake_azure("hangs")
    source = ProcessSource("Azure", partial(read_azure, faces=False), patience=30)
    frames = source.frames()
    assert len(list(islice(frames, 3))) == 3
    threading.Timer(0.1, source.close).start()
    assert list(frames) == []


def test_frames_that_are_not_read_in_time_are_counted_and_not_hoarded():
    with ProcessSource("Flood", flood) as source:
        for read, frame in enumerate(islice(source.frames(), 100_000)):
            assert source.dropped.get(Drop.NOT_READ_IN_TIME, 0) == frame.time - read
            if source.dropped:
                source.close()
    assert source.dropped


def at(x, z=2.0, tracking=Tracking.TRACKED):
    return Body(str(x), np.tile(np.float32([x, 0, z]), (25, 1)), np.full(25, tracking, np.uint8))


def test_a_body_that_is_not_finite_is_dropped_and_counted():
    dropped = Counter()
    assert [body.id for body in finite_bodies([at(np.nan), at(1)], dropped)] == ["1"]
    assert dropped == {Drop.NOT_FINITE: 1}


@pytest.mark.parametrize(
    ("bodies", "patched"),
    [
        ([at(-0.5), at(0.5)], [True, True]),
        ([at(0), at(0.2, z=3), at(1)], [False, False, True]),
        ([at(0, z=0.6), at(9)], [True, False]),
        ([at(1.8), at(0, z=0)], [True, False]),
        ([at(0, tracking=Tracking.INFERRED)], [False]),
    ],
)
def test_only_a_head_that_is_seen_alone_gets_a_patch(bodies, patched):
    def project(point):
        x, y, z = point
        return (960 + 1060 * x / z, 540 - 1060 * y / z) if z else (-np.inf, -np.inf)

    picture = np.full((1080, 1920, 4), (0, 0, 255, 255), np.uint8)
    patches = [body.head_patch for body in with_head_patches(bodies, KINECT_V2, picture, project)]
    assert [patch is not None for patch in patches] == patched
    for patch in (patch for patch in patches if patch is not None):
        assert max(patch.shape) <= LARGEST_PATCH_PIXELS
        assert (patch == 76).all()
