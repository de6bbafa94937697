"""What every source yields."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stature.skeleton import Layout, Recording, Tracking


@dataclass(frozen=True, eq=False)
class Body:
    """One person at one moment.

    Attributes:
        id: The tracker's id. Trackers reuse ids, so it does not identify a person.
        positions: Metres in Kinect camera space, shape (joints, 3), in the layout's order. A joint
            that the source lacks is at zero, which `clean_recording` takes as absent.
        tracking: `Tracking` values, shape (joints,).
        head_patch: A grey picture of this head and no other, shape (rows, columns), unmirrored.
            Only a sensor with colour gives one, and only when faces are asked for.
    """

    id: str
    positions: NDArray[np.float32]
    tracking: NDArray[np.uint8]
    head_patch: NDArray[np.uint8] | None = None


@dataclass(frozen=True, eq=False)
class Frame:
    """Everyone in view at one moment.

    Attributes:
        time: Seconds on the source's clock, which only rises.
        idle: Nothing came from the sensor. The frame only marks that time passes with nobody
            seen, so that tracks can end, and its layout is the last one known.
    """

    time: float
    layout: Layout
    bodies: tuple[Body, ...] = ()
    idle: bool = False


def bodies_of(recording: Recording, body_id: str) -> list[Body]:
    """Each frame of a recording as a sensor would have reported it."""
    columns = [recording.layout.joints.index(joint) for joint in recording.skeleton.joints]
    shape = (len(recording), len(recording.layout.joints))
    positions = np.zeros((*shape, 3), np.float32)
    positions[:, columns] = recording.positions
    tracking = np.full(shape, Tracking.NONE, np.uint8)
    confidence = recording.confidence
    tracking[:, columns] = Tracking.TRACKED if confidence is None else confidence
    return [Body(body_id, *moment) for moment in zip(positions, tracking, strict=True)]
