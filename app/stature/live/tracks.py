"""A track for each body in view."""

from itertools import count

import numpy as np

from stature.arrays import Pixels
from stature.features.face_detection import face_in_head_patch
from stature.live.footage import Footage
from stature.sensors import Body, Frame
from stature.skeleton import Layout

MOST_TRACKS = 6
FRAMES_KEPT = 600

_UNSEEN_SECONDS = 0.7
_ASTRAY_SECONDS = 0.3
_FASTEST_METRES_PER_SECOND = 3.0
_JITTER_METRES = 0.35
_FACE_EVERY_SECONDS = 0.5


_track_ids = count(1)


class Track:
    """One unbroken stay of one body. Its id, unlike the sensor's, never comes round again."""

    def __init__(self, track_id: int, layout: Layout, body: Body, time: float) -> None:
        self.id = track_id
        self.body = body
        self.footage = Footage(layout, FRAMES_KEPT)
        self.first_seen = self.last_seen = time
        self.crop: Pixels | None = None
        """The face in the latest frame, if one was sought and found."""
        self._face_sought = -np.inf
        self._is_astray = False

    @property
    def seconds(self) -> float:
        return self.last_seen - self.first_seen

    def is_lost(self, time: float) -> bool:
        return time - self.last_seen > (_ASTRAY_SECONDS if self._is_astray else _UNSEEN_SECONDS)

    def offer(self, layout: Layout, body: Body, time: float) -> None:
        """Take the body as the next frame, unless no one could have moved so far.

        Such a leap is a slip if the body soon comes back. If not, the sensor gave its id away.
        """
        travel = 0 if self._is_astray else _FASTEST_METRES_PER_SECOND * (time - self.last_seen)
        self._is_astray = (
            layout != self.footage.layout
            or _stride_between(self.body, body) > _JITTER_METRES + travel
        )
        if self._is_astray:
            return
        self.body, self.last_seen, self.crop = body, time, None
        if body.head_patch is not None and time - self._face_sought >= _FACE_EVERY_SECONDS:
            self._face_sought, self.crop = time, face_in_head_patch(body.head_patch)
        self.footage.add(time, body, self.crop)


class Tracker:
    """Turns frames into tracks. Bodies beyond `MOST_TRACKS` wait until a track ends."""

    def __init__(self) -> None:
        self._by_body: dict[str, Track] = {}

    @property
    def tracks(self) -> list[Track]:
        return list(self._by_body.values())

    def update(self, frame: Frame) -> None:
        for track in self.tracks:
            if track.is_lost(frame.time):
                self.end(track)
        for body in frame.bodies:
            if not body.positions.any():
                continue
            if body.id not in self._by_body and len(self._by_body) < MOST_TRACKS:
                self._by_body[body.id] = Track(next(_track_ids), frame.layout, body, frame.time)
            if body.id in self._by_body:
                self._by_body[body.id].offer(frame.layout, body, frame.time)

    def end(self, track: Track) -> None:
        """If its body is still in view, that starts a new track with the next frame."""
        del self._by_body[track.body.id]


def _stride_between(before: Body, after: Body) -> float:
    """How far the body moved: the median over joints, so that one wild joint is no jump."""
    located = before.positions.any(axis=1) & after.positions.any(axis=1)
    moves = np.sort(np.abs(after.positions - before.positions)[located].max(axis=1))
    return float(moves[len(moves) // 2]) if len(moves) else np.inf
