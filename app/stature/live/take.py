"""Recording one person from a live source, for enrolment."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from stature.errors import InsufficientDataError, StatureError
from stature.gallery import Gallery
from stature.gallery.enrolment import Enrollee
from stature.gallery.takes import UnfinishedTake, discard_take, keep_take
from stature.live.coaching import Coverage, assess, usable_frames
from stature.live.footage import Footage
from stature.live.tracks import Track
from stature.skeleton import Recording
from stature.skeleton.quality import ESSENTIAL_JOINTS, estimate_height

_MOST_FRAMES = 1800
_ASSESS_EVERY_SECONDS = 0.2
_KEEP_EVERY_SECONDS = 1.0
_SECONDS_TO_COMPARE = 0.7
_LARGEST_SIZE_CHANGE = 0.04
_LONGEST_ABSENCE_SECONDS = 3.0
_LONGEST_PAUSE_SECONDS = 1.0


class Take:
    """Follows one track, assesses it as it grows, and keeps it in the gallery every second.

    When the track ends, as it does if the sensor drops or the person walks out of view, the take
    waits. It goes on with a body of the same size that appears alone within moments, or
    with one that is picked.
    """

    def __init__(self, gallery: Gallery, enrollee: Enrollee, track_id: int) -> None:
        self.enrollee = enrollee
        self.track_id = track_id
        """The track being recorded. Set it to go on with another."""
        self.coverage = Coverage()
        self.is_waiting = False
        self.problem: StatureError | None = None
        self._gallery = gallery
        self._footage: Footage | None = None
        self._bystanders: set[int] = set()
        self._clock = self._last_time = self._assessed = self._kept = 0.0
        self._kept_id: int | None = None
        self._writer = ThreadPoolExecutor(1, "take")
        self._lock = threading.Lock()
        self._finished = False

    @property
    def is_full(self) -> bool:
        return self._footage is not None and self._footage.is_full

    def observe(self, time: float, tracks: Sequence[Track]) -> None:
        """Take in one frame's tracks. Called on the source's thread."""
        with self._lock:
            if self._finished or self.is_full:
                return
            track = self._find(tracks)
            self.is_waiting = track is None
            if track and track.last_seen == time:
                self._record(time, track)

    def finish(self) -> UnfinishedTake:
        """Stop, and return the usable frames, which stay in the gallery until saved or discarded.

        Raises:
            InsufficientDataError: If nothing usable was recorded.
        """
        with self._lock:
            self._finished = True
        self._writer.shutdown()
        recording = self._usable()
        self._keep(recording)
        return UnfinishedTake(self._kept_id, self.enrollee, recording)

    def abandon(self) -> None:
        """Stop, and leave nothing in the gallery."""
        with suppress(InsufficientDataError):
            self.finish()
        discard_take(self._gallery, self._kept_id)

    def _find(self, tracks: Sequence[Track]) -> Track | None:
        comparable = [
            each
            for each in tracks
            if not self._footage or each.footage.layout == self._footage.layout
        ]
        followed = next((each for each in comparable if each.id == self.track_id), None)
        if followed:
            self._bystanders = {each.id for each in tracks} - {followed.id}
        elif len(tracks) == len(comparable) == 1 and self._could_be_them(tracks[0]):
            followed, self.track_id = tracks[0], tracks[0].id
        return followed

    def _could_be_them(self, track: Track) -> bool:
        if not self._footage or track.id in self._bystanders or track.seconds < _SECONDS_TO_COMPARE:
            return False
        if not 0 <= track.first_seen - self._last_time <= _LONGEST_ABSENCE_SECONDS:
            return False
        try:
            change = (
                estimate_height(track.footage.recording())
                / estimate_height(self._footage.recording())
                - 1
            )
        except InsufficientDataError:
            return False
        return abs(change) <= _LARGEST_SIZE_CHANGE

    def _record(self, time: float, track: Track) -> None:
        if self._footage is None:
            self._footage = Footage(track.footage.layout, _MOST_FRAMES)
        # The take has a clock of its own: pauses are cut short, and a new source starts from zero.
        elapsed = time - self._last_time
        self._clock += elapsed if 0 < elapsed < _LONGEST_PAUSE_SECONDS else _LONGEST_PAUSE_SECONDS
        self._last_time = time
        self._footage.add(
            self._clock, track.body, track.crop if self.enrollee.keeps_faces else None
        )
        with suppress(InsufficientDataError):
            if self._clock - self._assessed >= _ASSESS_EVERY_SECONDS:
                self._assessed = self._clock
                self.coverage = assess(self._footage.recording())
            if self._clock - self._kept >= _KEEP_EVERY_SECONDS:
                self._kept = self._clock
                self._writer.submit(self._keep, self._usable())

    def _usable(self) -> Recording:
        if not self._footage:
            raise InsufficientDataError("nobody was recorded")
        recording = self._footage.recording()
        recording.require(ESSENTIAL_JOINTS)
        usable = usable_frames(recording)
        if not usable.any():
            raise InsufficientDataError("their feet were never in view")
        return recording.take(usable)

    def _keep(self, recording: Recording) -> None:
        try:
            self._kept_id = keep_take(self._gallery, recording, self.enrollee, self._kept_id)
            self.problem = None
        except StatureError as error:  # the take is still in memory, so recording can go on
            self.problem = error
