"""Bodies tracked in an Azure Kinect's `.mkv` recording, as a source and as a file to read."""

import stat
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count
from pathlib import Path

import numpy as np

from stature.errors import FileError, StatureError
from stature.formats import Capture, FileContent, ReadOptions, Stamps, limits
from stature.formats.capture import NO_BODY, Bodies
from stature.formats.files import blamed_on
from stature.formats.options import Units, UpAxis
from stature.formats.videos import VideoReader
from stature.progress import Step, surrounding_progress
from stature.sensors.azure import track_recording
from stature.sensors.process import ProcessSource
from stature.sensors.replay import PAUSE_SECONDS, empty_room
from stature.sensors.source import Drop, Frames, PacedSource, SensorError
from stature.skeleton import AZURE

_MATROSKA = b"\x1a\x45\xdf\xa3"
_MARKS = (b"k4arecord", b"K4A_")
"""The recorder's name and the start of its tags, which come before the first picture."""
_SECONDS_PER_FRAME = 90.0
"""Generous, since the tracker loads its network on first use, and may run on a CPU."""


class AzureRecording(PacedSource):
    """Tracks a recording as it plays. A slow tracker slows the playing, and loses no frame."""

    waiting_advice = "Starting the body tracker, which can take a minute."

    def __init__(
        self, path: Path, *, faces: bool = False, paced: bool = True, loop: bool = False
    ) -> None:
        super().__init__(f"Replay of {path.name}", simulated=False, paced=paced)
        with blamed_on(path):
            if not (stat.S_ISREG(path.stat().st_mode) and READER.recognises_path(path)):
                raise FileError(
                    path, "it is not a recording from an Azure Kinect or Femto (k4arecorder's .mkv)"
                )
        self._path, self._loop = path, loop
        self._tracker = ProcessSource(
            "The body tracker",
            partial(track_recording, path, faces=faces),
            startup=_SECONDS_PER_FRAME,
            patience=_SECONDS_PER_FRAME,
            is_live=False,
        )

    @property
    def dropped(self) -> Mapping[Drop, int]:
        return self._tracker.dropped

    def close(self) -> None:
        super().close()
        self._tracker.close()

    def _script(self) -> Frames:
        start = 0.0
        for lap in count():
            shift, time = None, start
            for frame in self._tracked():
                shift = start - frame.time if shift is None else shift
                time, bodies = frame.time + shift, frame.bodies
                if lap:
                    bodies = tuple(replace(body, id=f"{body.id}.{lap}") for body in bodies)
                yield replace(frame, time=time, bodies=bodies)
            if not self._loop or self._closed.is_set():
                return
            start = time + PAUSE_SECONDS
            yield from empty_room(AZURE, time, start)

    def _tracked(self) -> Frames:
        try:
            yield from self._tracker.frames()
        except SensorError as error:  # Reconnecting would only play it from the start.
            raise FileError(self._path, str(error)) from None


def _has_its_header(content: FileContent) -> bool:
    return content.data.startswith(_MATROSKA) and any(mark in content.data for mark in _MARKS)


def _refuse_bytes(content: FileContent, options: ReadOptions) -> Capture:
    raise StatureError(
        "it is an Azure Kinect recording, which must be a file of its own named .mkv"
    )


def _read(path: Path, options: ReadOptions) -> Capture:
    status = path.stat()
    return _capture(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=8)
def _capture(path: Path, version: object) -> Capture:
    """Kept, since tracking takes minutes, and the window reads a file to show it and to use it."""
    ids: dict[str, int] = {}
    codes, times, positions, states, empty = [], [], [], [], 0
    progress = surrounding_progress()
    progress(Step("Starting the body tracker"))
    with AzureRecording(path, paced=False) as recording, closing(recording.frames()) as frames:
        for number, frame in enumerate(frames, 1):
            limits.check_count(number, limits.MAX_FRAMES, "frames or more")
            progress(Step(f"Tracking frame {number:,}"))
            empty += not frame.bodies
            for body in frame.bodies:
                codes.append(ids.setdefault(body.id, len(ids)))
                times.append(frame.time)
                positions.append(body.positions)
                states.append(body.tracking)
    return Capture(
        names=AZURE.joints,
        positions=np.array(positions),
        states=np.array(states),
        bodies=Bodies(list(ids), np.array(codes, int)),
        clocks=(Stamps(np.array(times), per_second=1.0),),
        stated=ReadOptions(AZURE, Units.METRES, UpAxis.Y),
        dropped={NO_BODY: empty} | {str(cause): lost for cause, lost in recording.dropped.items()},
    )


READER = VideoReader(_has_its_header, _refuse_bytes, read_path=_read)
