"""A simulated person, as a depth sensor would see them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Floats, Mask
from stature.skeleton.cleanup import clean_recording
from stature.skeleton.joints import Joint, Tracking
from stature.skeleton.layouts import KINECT_V2, Layout
from stature.skeleton.recording import USUAL_FRAME_RATE, Recording
from stature.skeleton.simulation.kinematics import Motion
from stature.skeleton.simulation.routes import Route
from stature.skeleton.simulation.traits import Gait, Physique

FLOOR_HEIGHT = -0.9
"""The simulated sensor stands 0.9 m above the floor."""

_ARM_PARTS = {"elbow", "wrist", "hand", "hand_tip", "thumb"}
_JITTERY_PARTS = {"wrist", "hand", "hand_tip", "thumb", "ankle", "foot"}


@dataclass(frozen=True)
class Walker:
    """A simulated person. The same number always gives the same person and the same walks."""

    number: int
    body: Physique
    gait: Gait
    jitter: float
    """The sensor's noise on this person's trunk, in metres; clothes make it differ."""

    @classmethod
    def numbered(cls, number: int, *, height: float | None = None) -> Self:
        rng = np.random.default_rng(number)
        adult_height = float(np.clip(rng.normal(1.71, 0.09), 1.5, 1.98))
        height = height or adult_height
        return cls(
            number, Physique.draw(rng, height), Gait.draw(rng, height), rng.uniform(2e-3, 4e-3)
        )

    @property
    def name(self) -> str:
        return f"Simulated {self.number:02}"

    def walk(
        self,
        take: int = 1,
        *,
        seconds: float = 8.0,
        layout: Layout = KINECT_V2,
        route: Route | None = None,
        pace: float = 1.0,
        frame_rate: float = USUAL_FRAME_RATE,
    ) -> Recording:
        """Record one walk. Takes differ as a person's walks do; a `pace` of 0 stands still."""
        rng = np.random.default_rng([self.number, take])
        times = np.arange(round(seconds * frame_rate)) / frame_rate
        pose = self._motion(rng, route, pace).pose(times)

        hidden = np.stack([_behind_trunk(joint, pose) for joint in layout.joints], axis=1)
        jittery = np.array([joint.part in _JITTERY_PARTS for joint in layout.joints])
        spread = self.jitter * np.where(jittery, 1.6, 1.0) * np.where(hidden, 2.5, 1.0)
        positions = np.stack([pose[joint] for joint in layout.joints], axis=1)
        positions += spread[..., None] * _drifting_noise(rng, positions.shape)
        positions[..., 1] += FLOOR_HEIGHT
        confidence = np.where(hidden, Tracking.INFERRED, Tracking.TRACKED)
        return clean_recording(layout, positions, times=times, confidence=confidence)

    def motion(self, take: int = 1, *, route: Route | None = None, pace: float = 1.0) -> Motion:
        """The truth behind the `walk` with these arguments."""
        return self._motion(np.random.default_rng([self.number, take]), route, pace)

    def _motion(self, rng: np.random.Generator, route: Route | None, pace: float) -> Motion:
        body, gait = self.body.as_tracked(rng), self.gait.on_the_day(rng)
        return Motion(body, gait, route or Route.loop(rng), pace)


def _behind_trunk(joint: Joint, pose: dict[Joint, Floats]) -> Mask:
    """In which frames the trunk hides this joint of an arm from the sensor."""
    trunk = pose[Joint.SPINE][:, ::2]
    sight = trunk / np.linalg.norm(trunk, axis=1, keepdims=True)
    offset = pose[joint][:, ::2] - trunk
    behind = np.sum(offset * sight, axis=1)
    beside = offset[:, 0] * sight[:, 1] - offset[:, 1] * sight[:, 0]
    return np.asarray((joint.part in _ARM_PARTS) & (behind > 0.1) & (np.abs(beside) < 0.13))


def _drifting_noise(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    """Unit noise that carries over a few frames, as a tracker's smoothing makes it."""
    span = 4
    white = rng.standard_normal((shape[0] + span - 1, *shape[1:]))
    windows = np.lib.stride_tricks.sliding_window_view(white, span, axis=0)
    return np.asarray(windows.sum(axis=-1) / np.sqrt(span))
