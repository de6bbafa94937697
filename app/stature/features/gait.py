"""The 46 features that Sinha et al. (2014) take from each half gait cycle.

The paper names only their families, so the split within each is our reading.
"""

from dataclasses import replace

import numpy as np

from stature.arrays import Arrays, Floats, cross
from stature.features.gait_cycles import GaitCycles
from stature.features.sample import Extractor
from stature.skeleton import Joint, Recording, Side
from stature.skeleton.joints import both_sides, sided
from stature.skeleton.quality import ESSENTIAL_JOINTS

_UPPER_POLYGON = (
    Joint.SHOULDER_CENTER,
    *sided(Side.LEFT, "shoulder", "hip"),
    Joint.HIP_CENTER,
    *sided(Side.RIGHT, "hip", "shoulder"),
)
_LOWER_POLYGON = (
    Joint.HIP_CENTER,
    *sided(Side.RIGHT, "hip", "knee", "ankle"),
    *sided(Side.LEFT, "ankle", "knee", "hip"),
)
_TRUNK = (Joint.SHOULDER_CENTER, *both_sides("shoulder", "hip"))
_LIMBS = {"arm": ("shoulder", "elbow", "wrist"), "leg": ("hip", "knee", "ankle")}
_ANGLES = ("thigh to vertical", "shank to thigh", "foot to horizontal")
_LENGTHS = ("leg", "thigh", "shank", "upper arm", "forearm")
_SWINGS = (
    *(f"trunk to {side} {limb}" for side in Side for limb in _LIMBS),
    *(f"{side} {angle}" for side in Side for angle in _ANGLES),
)

GAIT_NAMES = (
    *("upper body area", "lower body area", "height", "torso"),
    *(f"{side} {length}" for side in Side for length in _LENGTHS),
    *(f"{swing}, {figure}" for figure in ("mean", "deviation", "maximum") for swing in _SWINGS),
    *("step length", "speed"),
)
GAIT_HEIGHT = GAIT_NAMES.index("height")

_DOWN = np.array([0.0, -1.0, 0.0])


def measure_gait(recording: Recording) -> Floats:
    """One row per half cycle, shape (steps, 46), in metres, radians and seconds."""
    # With each coordinate's frames side by side, NumPy runs along them and not along x, y and z.
    recording = replace(recording, positions=np.asfortranarray(recording.positions))
    cycles = GaitCycles.of(recording)
    if not len(cycles):
        return np.empty((0, len(GAIT_NAMES)))
    frames = np.concatenate([np.arange(start, stop) for start, stop in cycles.half_cycles])
    counts = np.diff(cycles.half_cycles, axis=1)
    starts = np.cumsum(counts) - counts[:, 0]

    def means(values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, starts, dtype=float) / counts)

    swings = _swings(recording)[frames]
    centres = means(swings)
    return np.column_stack(
        [
            means(_sizes(recording)[frames]),
            centres,
            np.sqrt(np.maximum(means(swings**2) - centres**2, 0)),
            np.maximum.reduceat(swings, starts),
            cycles.step_lengths,
            # Not from the hips' travel, which a sensor that turns to follow the walker spoils.
            cycles.step_lengths / cycles.durations,
        ]
    )


def _sizes(recording: Recording) -> Floats:
    """The two areas and twelve lengths, shape (frames, 14)."""
    lengths, legs = [], []
    for side in Side:
        hip, knee, ankle = sided(side, *_LIMBS["leg"])
        shoulder, elbow, wrist = sided(side, *_LIMBS["arm"])
        thigh, shank = recording.distance(hip, knee), recording.distance(knee, ankle)
        lengths += [thigh + shank, thigh, shank]
        lengths += [recording.distance(shoulder, elbow), recording.distance(elbow, wrist)]
        legs.append(recording.distance(Joint.HIP_CENTER, hip) + thigh + shank)
    torso = recording.distance(Joint.HIP_CENTER, Joint.SHOULDER_CENTER)
    height = recording.distance(Joint.SHOULDER_CENTER, Joint.HEAD) + torso + np.mean(legs, axis=0)
    areas = (_area(recording, polygon) for polygon in (_UPPER_POLYGON, _LOWER_POLYGON))
    return np.column_stack([*areas, height, torso, *lengths])


def _swings(recording: Recording) -> Floats:
    """The four distances and six angles that change within a step, shape (frames, 10)."""
    trunk = _corners(recording, _TRUNK).mean(axis=0)
    distances, angles = [], []
    for side in Side:
        for parts in _LIMBS.values():
            centroid = _corners(recording, sided(side, *parts)).mean(axis=0)
            distances.append(np.linalg.norm(centroid - trunk, axis=1))
        leg = _corners(recording, sided(side, *_LIMBS["leg"], "foot"))
        thigh, shank, foot = np.diff(leg, axis=0)
        angles += [_angle(thigh, _DOWN), _angle(shank, thigh), _angle(foot, _DOWN) - np.pi / 2]
    return np.column_stack([*distances, *angles])


def _corners(recording: Recording, joints: tuple[Joint, ...]) -> Floats:
    """Shape (joints, frames, 3)."""
    return np.array([recording[joint].T for joint in joints], float).mT


def _area(recording: Recording, polygon: tuple[Joint, ...]) -> Floats:
    """The shoelace formula in space: the polygon's largest projection, from whichever side."""
    corners = _corners(recording, polygon)
    normal = cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0)
    return np.asarray(np.sqrt(np.vecdot(normal, normal)) / 2)


def _angle(first: Floats, second: Floats) -> Floats:
    along = np.vecdot(first, second)
    across = np.vecdot(first, first) * np.vecdot(second, second) - along**2
    return np.asarray(np.arctan2(np.sqrt(np.maximum(across, 0)), along))


def _extract(recording: Recording) -> Arrays:
    return {"values": measure_gait(recording).astype(np.float32)}


GAIT_FEATURES = Extractor(
    "gait",
    2,
    _extract,
    ESSENTIAL_JOINTS,
    (
        *(Joint.HEAD, Joint.SHOULDER_CENTER, Joint.HIP_CENTER),
        *both_sides(*_LIMBS["arm"], *_LIMBS["leg"], "foot"),
    ),
)
