"""One body's joints over time."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stature.arrays import Floats, Integers, Mask, Pixels, median
from stature.errors import InsufficientDataError
from stature.skeleton.joints import Joint, list_joints
from stature.skeleton.layouts import Layout, Skeleton

USUAL_FRAME_RATE = 30.0
"""Frames per second of every Kinect, assumed for files that carry no times."""


@dataclass(frozen=True, eq=False)
class Face:
    """A crop of the body's face, and its time on the recording's clock, if that is known."""

    crop: Pixels
    time: float | None = None


@dataclass(frozen=True, eq=False)
class Recording:
    """One body, in Kinect camera space: metres, y up, z away from the sensor.

    Build one from sensor or file data with `clean_recording`, which guarantees finite positions
    and rising times.

    Attributes:
        times: Seconds from the first frame, shape (frames,).
        positions: Shape (frames, joints, 3), with the joints in the skeleton's order.
        confidence: `Tracking` values, shape (frames, joints), if the source gives any.
        body_id: Which of its source's bodies this is.
        dropped: How many of the source's frames were left out, by reason.
        faces: They are never stored or exported as a part of the recording.
        start: The time of the first frame on its source's clock, which other bodies there share.
        cuts: The times at which it was split from another body's frames, or joined across a break.
        origin: If so, the content hash of the track that it mostly came from.
        view: Which of its file's takes or sensors it belongs to, if the file has several.
    """

    skeleton: Skeleton
    times: NDArray[np.float64]
    positions: NDArray[np.float32]
    confidence: NDArray[np.uint8] | None = None
    body_id: str = "1"
    dropped: Mapping[str, int] = field(default_factory=dict)
    faces: tuple[Face, ...] = ()
    start: float = 0.0
    cuts: tuple[float, ...] = ()
    origin: str | None = None
    view: str = ""

    def __repr__(self) -> str:
        extent = f"{len(self):,} frames, {self.seconds:.1f} s"
        return f"<Recording of body {self.body_id}: {self.skeleton.title}, {extent}>"

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, joint: Joint | str) -> Floats:
        """One joint's path, shape (frames, 3)."""
        return self.positions[:, self.skeleton.index[Joint(joint)]]

    @property
    def layout(self) -> Layout:
        return self.skeleton.layout

    @cached_property
    def frame_rate(self) -> float:
        return 1 / median(np.diff(self.times)) if len(self) > 1 else USUAL_FRAME_RATE

    @property
    def seconds(self) -> float:
        """From the start of the first frame to the end of the last, gaps included."""
        return float(self.times[-1]) + 1 / self.frame_rate if len(self) else 0.0

    @property
    def end(self) -> float:
        """The time of the last frame on its source's clock."""
        return self.start + float(self.times[-1])

    @property
    def seconds_seen(self) -> float:
        """The time that the frames cover, gaps left out."""
        return len(self) / self.frame_rate

    @cached_property
    def content_hash(self) -> str:
        """Equal for equal coordinates, whatever file or format they came in."""
        unsigned_zeros = self.positions + np.float32(0)
        return hashlib.sha256(np.ascontiguousarray(unsigned_zeros, "<f4").data).hexdigest()

    def distance(self, first: Joint, second: Joint) -> Floats:
        """Metres between two joints, shape (frames,)."""
        offset = self[first] - self[second]
        return np.asarray(np.sqrt(np.einsum("fk,fk->f", offset, offset)))

    def require(self, joints: Iterable[Joint]) -> None:
        if missing := self.skeleton.missing(joints):
            raise InsufficientDataError(f"these joints are missing: {list_joints(missing)}")

    def take(self, frames: slice | Mask | Integers) -> "Recording":
        """Some of the frames, with the clock set back to zero."""
        times = self.times[frames]
        first, last = (float(times[0]), float(times[-1])) if len(times) else (0.0, -1.0)
        return replace(
            self,
            times=times - first,
            start=self.start + first,
            cuts=tuple(cut - first for cut in self.cuts if first <= cut <= last),
            positions=self.positions[frames],
            confidence=None if self.confidence is None else self.confidence[frames],
            faces=tuple(self._faces_during(times)),
        )

    def _faces_during(self, times: Floats) -> Iterator[Face]:
        """The faces nearest to the frames at `times`, on those frames' clock; and untimed ones."""
        for face in self.faces:
            if face.time is None:
                yield face
            elif len(times) and self.times[np.abs(self.times - face.time).argmin()] in times:
                yield replace(face, time=face.time - float(times[0]))

    def clip(self, start: float, stop: float) -> "Recording":
        """The frames from `start` up to `stop` seconds."""
        rounding = 1e-6
        first, last = np.searchsorted(self.times, [start - rounding, stop - rounding])
        return self.take(slice(first, last))

    def with_joints(self, joints: Iterable[Joint]) -> "Recording":
        """Only those of `joints` that this recording has."""
        skeleton = self.layout.skeleton(set(joints) & set(self.skeleton.joints))
        if skeleton == self.skeleton:
            return self
        columns = [self.skeleton.index[joint] for joint in skeleton.joints]
        return replace(
            self,
            skeleton=skeleton,
            positions=self.positions[:, columns],
            confidence=None if self.confidence is None else self.confidence[:, columns],
        )
