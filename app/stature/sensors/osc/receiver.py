"""Listens to a bridge."""

import socket
import time
from collections import Counter
from contextlib import suppress
from functools import partial

from stature.sensors.osc.address import Address
from stature.sensors.osc.assembler import Assembler
from stature.sensors.process import ProcessSource
from stature.sensors.source import Drop, Frames, SensorError

_BUFFER_BYTES = 4 << 20
"""About two seconds of six bodies, where the system grants it."""
_LARGEST_DATAGRAM = 65_535
_WAKE_SECONDS = 0.02


class OscSource(ProcessSource):
    """Takes any dialect at `address`. Port 0 lets the system choose; `self.address` has its choice.

    The first frame is idle and says that listening has begun. So are those that come while the
    bridge is silent, which it is whenever nobody is in view.
    """

    def __init__(self, address: Address) -> None:
        self._socket = listen(address)
        self.address = Address(*self._socket.getsockname()[:2])
        super().__init__(f"OSC bridge at {self.address}", partial(read_packets, self._socket))
        self.waiting_advice = (
            f"Waiting for a bridge. To test, run: stature send FILE --to {self.address}"
        )

    def close(self) -> None:
        super().close()
        self._socket.close()


def listen(address: Address) -> socket.socket:
    listener = socket.socket(address.family, socket.SOCK_DGRAM)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise SensorError.with_steps(
            f"Cannot listen at {address}: {error.strerror}.",
            [
                "Close any other program that listens on this port, or choose another port.",
                "Name an address of this computer, not of the one that runs the bridge.",
            ],
        ) from None
    return listener


def read_packets(listener: socket.socket, dropped: Counter[Drop]) -> Frames:
    # What came before anyone listened is stale, and its times of arrival are lost.
    listener.setblocking(False)
    with suppress(BlockingIOError):
        while True:
            listener.recv(_LARGEST_DATAGRAM)

    listener.settimeout(_WAKE_SECONDS)
    assembler, start = Assembler(dropped), time.perf_counter()
    while True:
        try:
            datagram = listener.recv(_LARGEST_DATAGRAM)
        except TimeoutError:
            now = time.perf_counter() - start
        else:
            now = time.perf_counter() - start
            assembler.add(datagram, now)
        yield from assembler.collect(now)
