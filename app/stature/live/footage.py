"""One body's latest frames."""

from collections import deque
from dataclasses import replace

import numpy as np

from stature.arrays import Pixels
from stature.sensors import Body
from stature.skeleton import Face, Layout, Recording, clean_recording

_MOST_FACES = 40


class Footage:
    """Keeps the last `capacity` frames in arrays that never grow, so memory stays flat."""

    def __init__(self, layout: Layout, capacity: int) -> None:
        self.layout = layout
        self._capacity = capacity
        joints = len(layout.joints)
        # Twice the room lets the kept frames stay in one piece, and be moved only now and then.
        self._times = np.empty(2 * capacity)
        self._positions = np.empty((2 * capacity, joints, 3), np.float32)
        self._tracking = np.empty((2 * capacity, joints), np.uint8)
        self._start = self._stop = 0
        self._faces: deque[Face] = deque(maxlen=_MOST_FACES)

    def __len__(self) -> int:
        return self._stop - self._start

    @property
    def is_full(self) -> bool:
        return len(self) == self._capacity

    def add(self, time: float, body: Body, crop: Pixels | None = None) -> None:
        if self._stop == len(self._times):
            for array in (self._times, self._positions, self._tracking):
                array[: len(self)] = array[self._start : self._stop]
            self._start, self._stop = 0, len(self)
        self._times[self._stop] = time
        self._positions[self._stop] = body.positions
        self._tracking[self._stop] = body.tracking
        self._stop += 1
        self._start = max(self._start, self._stop - self._capacity)
        if crop is not None:
            self._faces.append(Face(crop, time))

    def recording(self, since: float = -np.inf, until: float = np.inf) -> Recording:
        """A copy of the frames between two times on the source's clock.

        Raises:
            InsufficientDataError: If none of them is usable.
        """
        kept = self._times[self._start : self._stop]
        frames = slice(*(self._start + np.searchsorted(kept, [since, until])))
        times = self._times[frames]
        recording = clean_recording(
            self.layout, self._positions[frames], times=times, confidence=self._tracking[frames]
        )
        start, end = recording.start, float(times[-1])
        faces = [
            Face(face.crop, face.time - start)
            for face in self._faces
            if face.time is not None and start <= face.time <= end
        ]
        return replace(recording, faces=tuple(faces)) if faces else recording
