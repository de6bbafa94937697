"""Six bodies at 30 Hz over real UDP on loopback, while this process draws a window at 60 Hz.

python -m tests.benchmarks.osc [--seconds 20]
"""

import argparse
import multiprocessing
import os
import socket
import threading
import time
from collections import Counter
from contextlib import closing
from itertools import islice

import numpy as np
from pythonosc.osc_message import OscMessage

from stature.sensors import Address, OscSource, Replay
from stature.sensors.osc.address import LOOPBACK
from stature.sensors.osc.assembler import Assembler
from stature.sensors.osc.receiver import listen, read_packets
from stature.sensors.osc.sender import encode_frame
from stature.skeleton import KINECT_V2
from stature.skeleton.simulation import Walker

PEOPLE, RATE = 6, 30
ANY_PORT = Address(LOOPBACK, 0)


def encoded_frames():
    """Two seconds of six walkers, as the datagrams of each frame."""
    scene = [Walker.numbered(number).walk(seconds=2) for number in range(PEOPLE)]
    frames = islice(Replay([scene], paced=False).frames(), 2 * RATE)
    return [list(encode_frame(frame)) for frame in frames]


def compare_parsers():
    bursts = encoded_frames() * 5
    packets = sum(map(len, bursts))
    assembler, start = Assembler(Counter()), time.process_time()
    for index, burst in enumerate(bursts):
        for datagram in burst:
            assembler.add(datagram, index / RATE)
            assembler.collect(index / RATE)
    ours, start = time.process_time() - start, time.process_time()
    for burst in bursts:
        for datagram in burst:
            OscMessage(datagram)
    theirs = time.process_time() - start
    print(f"{packets * RATE // len(bursts)} packets a second. CPU time for each:")
    print(f"  Stature, parsing and assembling  {1e6 * ours / packets:5.1f} µs")
    print(f"  python-osc, parsing alone        {1e6 * theirs / packets:5.1f} µs\n")


def bridge(address, frames):
    bursts = encoded_frames()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        start = time.perf_counter()
        for index in range(frames):
            time.sleep(max(0, start + index / RATE - time.perf_counter()))
            for datagram in bursts[index % len(bursts)]:
                sender.sendto(datagram, address)


class InThread:
    """The same receiver without a process of its own, to compare with."""

    def __init__(self, address):
        self.listener = listen(address)
        self.address = self.listener.getsockname()

    def frames(self):
        return read_packets(self.listener, Counter())

    def close(self):
        self.listener.close()


def draw_while(running, received, busy_seconds):
    """Draw the newest frame at 60 Hz, then hold the interpreter; return each drawing's seconds."""
    from PySide6.QtCore import QEventLoop, QLineF, Qt, QTimer
    from PySide6.QtGui import QPainter
    from PySide6.QtWidgets import QApplication, QWidget

    skeleton = KINECT_V2.skeleton()
    bones = [[skeleton.index[joint] for joint in bone] for bone in skeleton.bones]

    class Stage(QWidget):
        def paintEvent(self, event):
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for body in received[-1].bodies if received else ():
                    pixels = (640, 360) + (600, -600) * body.positions[:, :2] / body.positions[
                        :, 2:
                    ]
                    painter.drawLines([QLineF(*ends) for ends in pixels[bones].reshape(-1, 4)])

    def tick():
        start = time.perf_counter()
        stage.repaint()
        drawings.append(time.perf_counter() - start)
        while time.perf_counter() - start < busy_seconds:
            pass
        if not running():
            loop.quit()

    application = QApplication.instance() or QApplication()
    stage, loop, drawings = Stage(), QEventLoop(application), []
    stage.resize(1280, 720)
    stage.show()
    timer = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    stage.close()
    return drawings


def run(receiver, busy_seconds, frames):
    received, listening, sent = [], threading.Event(), threading.Event()

    def read():
        with closing(source.frames()) as stream:
            for frame in stream:
                listening.set()
                if not frame.idle:
                    received.append(frame)
                elif sent.is_set():
                    return

    with closing(receiver(ANY_PORT)) as source:
        reader = threading.Thread(target=read, daemon=True)
        reader.start()
        if not listening.wait(30):
            raise TimeoutError("The receiver did not start.")
        context = multiprocessing.get_context("spawn")
        sender = context.Process(target=bridge, args=(tuple(source.address), frames), daemon=True)
        sender.start()
        drawings = draw_while(sender.is_alive, received, busy_seconds)
        time.sleep(0.2)
        sent.set()
        reader.join(30)

    lost = PEOPLE * frames - sum(len(frame.bodies) for frame in received)
    times = [frame.time for frame in received if any(body.id == "1" for body in frame.bodies)]
    jitter = np.percentile(np.abs(np.diff(times) - 1 / RATE), 99)
    return lost, jitter, np.percentile(drawings, 99)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=20, help="of sending, for each row")
    frames = RATE * parser.parse_args().seconds
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

    compare_parsers()
    print("| Receiver | Window busy | Bodies lost | Error in frame spacing, p99 | Drawing, p99 |")
    print("| --- | --- | --- | --- | --- |")
    for name, receiver in (("own process", OscSource), ("thread", InThread)):
        for load, busy_seconds in (("drawing only", 0), ("all the time", 0.016)):
            lost, jitter, drawing = run(receiver, busy_seconds, frames)
            print(
                f"| {name} | {load} | {lost} of {PEOPLE * frames} "
                f"| {1e3 * jitter:.1f} ms | {1e3 * drawing:.1f} ms |"
            )


if __name__ == "__main__":
    main()
