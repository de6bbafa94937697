"""Plays a source as a bridge would."""

import socket
import zlib
from collections.abc import Iterator
from contextlib import closing

from pythonosc.osc_message_builder import OscMessageBuilder

from stature.errors import StatureError
from stature.progress import Progress, Step, silent
from stature.sensors.frames import Body, Frame
from stature.sensors.osc.address import Address
from stature.sensors.osc.dialects import (
    DIALECTS,
    KINECTV2_OSC,
    OSCELETON_SCALE,
    TRACKING_CONFIDENCES,
    TRACKING_WORDS,
    Dialect,
)
from stature.sensors.source import Source
from stature.skeleton import Layout


def send_frames(
    source: Source, to: Address, *, dialect: str | None = None, progress: Progress = silent
) -> int:
    """Send every frame as it comes, and return how many held a body.

    Args:
        dialect: A key of `DIALECTS`; by default the one that carries all of each frame's joints.
    """
    if dialect is not None and dialect not in DIALECTS:
        raise StatureError(f'"{dialect}" is not a dialect. Use one of: {", ".join(DIALECTS)}.')
    sent = 0
    with socket.socket(to.family, socket.SOCK_DGRAM) as sender, closing(source.frames()) as frames:
        try:
            target = socket.getaddrinfo(*to, to.family, socket.SOCK_DGRAM)[0][4]
            for frame in frames:
                for datagram in encode_frame(frame, dialect):
                    sender.sendto(datagram, target)
                sent += bool(frame.bodies)
                progress(Step(f"Sending to {to}", sent))
        except OSError as error:
            raise StatureError(f"Cannot send to {to}: {error.strerror}.") from None
    return sent


def encode_frame(frame: Frame, dialect: str | None = None) -> Iterator[bytes]:
    """A frame's datagrams. A joint that a body lacks goes as the bridges send it: untracked."""
    for body in frame.bodies:
        chosen = _dialect_for(frame.layout, dialect)
        if chosen is KINECTV2_OSC:
            yield from _kinectv2_osc(body)
        else:
            yield from _osceleton(body, chosen, frame.time)


def _dialect_for(layout: Layout, name: str | None) -> Dialect:
    fitting = {key: dialect for key, dialect in DIALECTS.items() if dialect.layout == layout}
    if not fitting:
        raise StatureError(
            f"No OSC dialect carries {layout.title} skeletons, only those of Kinect v1 and v2. "
            "Play this one with the source replay:PATH instead."
        )
    if name is None:
        return next(iter(fitting.values()))
    if name not in fitting:
        raise StatureError(
            f"The {name} dialect does not carry {layout.title} skeletons. "
            f"Use {' or '.join(fitting)}."
        )
    return fitting[name]


def _kinectv2_osc(body: Body) -> Iterator[bytes]:
    prefix = f"{KINECTV2_OSC.address}/{_number(body)}"
    for name, column in KINECTV2_OSC.columns.items():
        values = (*body.positions[column].tolist(), TRACKING_WORDS[body.tracking[column]])
        yield encode_message(f"{prefix}/joints/{name.decode()}", "fffs", *values)
    for hand in ("Left", "Right"):
        yield encode_message(f"{prefix}/hands/{hand}", "ss", "Unknown", "Low")


def _osceleton(body: Body, dialect: Dialect, time: float) -> Iterator[bytes]:
    millimetres, user = (body.positions * OSCELETON_SCALE).tolist(), _number(body)
    for name, column in dialect.columns.items():
        values = (*millimetres[column], TRACKING_CONFIDENCES[body.tracking[column]], 1000 * time)
        yield encode_message(dialect.address, "siiffffd", name.decode(), 0, user, *values)


def _number(body: Body) -> int:
    """Bridges number their bodies, OSCeleton within 31 bits."""
    if body.id.isdecimal() and int(body.id) < 2**31:
        return int(body.id)
    return zlib.crc32(body.id.encode()) >> 1


def encode_message(address: str, tags: str, *values: str | float) -> bytes:
    builder = OscMessageBuilder(address)
    for tag, value in zip(tags, values, strict=True):
        builder.add_arg(value, tag)
    return builder.build().dgram
