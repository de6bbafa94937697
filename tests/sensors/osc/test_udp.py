"""Real datagrams, to loopback ports that these tests have bound."""

from contextlib import closing

import numpy as np
import pytest

from stature.errors import StatureError
from stature.progress import Cancelled
from stature.sensors import Address, Drop, Replay, SourceState, Supervisor, open_source, send_frames
from stature.skeleton import AZURE, KINECT_V1, KINECT_V2, Joint, clean_recording
from stature.skeleton.simulation import Walker
from tests.sensors.fakes import WALK, send_datagrams


@pytest.fixture
def source():
    with open_source("osc://:0") as source:
        yield source


def until_silence(frames):
    bodies = []
    for frame in frames:
        bodies += [(frame.layout, body) for body in frame.bodies]
        if frame.idle and bodies:
            break
    return bodies


def test_what_is_sent_arrives_with_its_layout_joints_and_coordinates(source):
    v1, v2 = (Walker.numbered(2).walk(seconds=0.2, layout=one) for one in (KINECT_V1, KINECT_V2))
    legs = [joint for joint in Joint if joint.part in ("hip", "knee", "ankle")]
    with closing(source.frames()) as frames:
        assert next(frames).idle
        for sent, dialect, expected in [
            (v2, None, v2),
            (v1, None, v1),
            (v2.with_joints(legs), None, v2.with_joints(legs)),
            (v1.with_joints(legs), None, v1.with_joints(legs)),
            (v2, "osceleton2", v2.with_joints(KINECT_V1.joints)),
        ]:
            assert send_frames(Replay([sent], paced=False), source.address, dialect=dialect) == 6
            layouts, bodies = zip(*until_silence(frames), strict=True)
            arrived = clean_recording(
                layouts[0],
                np.array([body.positions for body in bodies]),
                confidence=[body.tracking for body in bodies],
            )
            assert arrived.skeleton == expected.skeleton
            np.testing.assert_allclose(arrived.positions, expected.positions, atol=1e-6)
            np.testing.assert_array_equal(arrived.confidence, expected.confidence)
    assert not source.dropped


def test_the_status_follows_the_bridge_and_counts_its_bad_packets(source):
    supervisor = Supervisor(source, stall_seconds=0.2)
    with closing(supervisor.frames()) as frames:
        next(frames)
        assert supervisor.status.state is SourceState.CONNECTING
        send_datagrams([b"", b"junk"], source.address)
        send_frames(Replay([WALK.clip(0, 0.1)], paced=False), source.address)
        until_silence(frames)
        next(frames)
        assert supervisor.status.state is SourceState.STALLED
        assert supervisor.status.dropped == {Drop.MALFORMED: 2}


def test_it_listens_on_loopback_and_explains_a_port_in_use(source):
    assert source.address.host == "127.0.0.1"
    with pytest.raises(StatureError, match=r"Cannot listen at osc://127.*\n  1\. Close"):
        open_source(str(source.address))


@pytest.mark.parametrize("text", ["osc://example.org:7110", "osc://[::1]:12345"])
def test_an_address_reads_back_as_written(text):
    assert str(Address.parse(text)) == text


@pytest.mark.parametrize(
    ("layout", "dialect", "message"),
    [
        (AZURE, None, "No OSC dialect carries Azure Kinect"),
        (KINECT_V2, "osceleton", "Use kinectv2-osc or osceleton2"),
        (KINECT_V2, "morse", "is not a dialect"),
    ],
)
def test_what_cannot_be_sent_is_explained(source, layout, dialect, message):
    replay = Replay([Walker.numbered(1).walk(seconds=1, layout=layout)])
    with pytest.raises(StatureError, match=message):
        send_frames(replay, source.address, dialect=dialect)


def test_progress_counts_frames_and_can_stop_the_sending(source):
    done = []

    def progress(step):
        done.append(step.done)
        if step.done == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        send_frames(Replay([WALK], loop=True), source.address, progress=progress)
    assert done == [1, 2, 3]
