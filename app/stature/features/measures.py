"""The 25 body measures of Kwon and Lee (2020), in their order."""

from functools import cache

import numpy as np

from stature.arrays import Arrays, Floats
from stature.features.sample import Extractor
from stature.skeleton import KINECT_V1, Bone, Joint, Recording, Side
from stature.skeleton.quality import ESSENTIAL_JOINTS

LIMB_PARTS = ("shoulder", "upper arm", "forearm", "hand", "hip", "thigh", "shank", "foot")
"""The eight limbs that each side has."""


def _limbs_on(side: Side) -> list[Bone]:
    arm = [Joint.on(side, part) for part in ("shoulder", "elbow", "wrist", "hand")]
    leg = [Joint.on(side, part) for part in ("hip", "knee", "ankle", "foot")]
    starts = [Joint.SHOULDER_CENTER, *arm[:-1], Joint.HIP_CENTER, *leg[:-1]]
    return list(zip(starts, arm + leg, strict=True))


LIMBS: tuple[Bone, ...] = (
    *_limbs_on(Side.RIGHT),
    (Joint.SHOULDER_CENTER, Joint.HEAD),
    (Joint.SPINE, Joint.SHOULDER_CENTER),
    (Joint.HIP_CENTER, Joint.SPINE),
    *_limbs_on(Side.LEFT),
)
RIGHT_LIMBS, MIDLINE_LIMBS, LEFT_LIMBS = slice(0, 8), slice(8, 11), slice(11, 19)

MEASURE_NAMES = (
    *(f"right {part}" for part in LIMB_PARTS),
    *("neck", "upper spine", "lower spine"),
    *(f"left {part}" for part in LIMB_PARTS),
    *("height", "upper body", "lower body", "upper to lower ratio", "chest width", "hip width"),
)
RATIO = MEASURE_NAMES.index("upper to lower ratio")

_SPANS = (*LIMBS, (Joint.SHOULDER_RIGHT, Joint.SHOULDER_LEFT), (Joint.HIP_RIGHT, Joint.HIP_LEFT))
_LEG_LIMBS = [
    MEASURE_NAMES.index(f"{side} {part}") for side in Side for part in ("hip", "thigh", "shank")
]
_UPPER_BODY, _LOWER_BODY = LIMBS[MIDLINE_LIMBS], tuple(LIMBS[index] for index in _LEG_LIMBS)
MEASURE_BONES: tuple[tuple[Bone, ...], ...] = (
    *((limb,) for limb in LIMBS),
    *(_UPPER_BODY + _LOWER_BODY, _UPPER_BODY, _LOWER_BODY, _UPPER_BODY + _LOWER_BODY),
    *((width,) for width in _SPANS[len(LIMBS) :]),
)
"""What each measure is made of."""


def everyday_name(name: str) -> str:
    """A measure's name for the screen. Tables keep the anatomists' word."""
    return name.replace("shank", "shin")


def measure_frames(recording: Recording) -> Floats:
    """The measures in each frame, shape (frames, 25): metres, and NaN where a joint is missing."""
    spans = np.full((len(recording), len(_SPANS)), np.nan)
    present, starts, ends = _span_columns(recording.skeleton.joints)
    joints = np.ascontiguousarray(recording.positions.transpose(1, 2, 0))
    offsets = joints[starts] - joints[ends]
    spans[:, present] = np.sqrt(np.einsum("skf,skf->fs", offsets, offsets))

    limbs, widths = spans[:, : len(LIMBS)], spans[:, len(LIMBS) :]
    upper = limbs[:, MIDLINE_LIMBS].sum(axis=1)
    lower = limbs[:, _LEG_LIMBS].sum(axis=1) / 2
    ratio = upper / np.maximum(lower, 1e-3)
    return np.column_stack([limbs, upper + lower, upper, lower, ratio, widths])


def measure_body(recording: Recording) -> Floats:
    """The measures averaged over all frames, shape (25,)."""
    return np.asarray(measure_frames(recording).mean(axis=0))


@cache
def _span_columns(joints: tuple[Joint, ...]) -> tuple[list[int], list[int], list[int]]:
    """Which spans these joints allow, and the columns of their two ends."""
    present = [index for index, span in enumerate(_SPANS) if set(span) <= set(joints)]
    starts, ends = ([joints.index(_SPANS[index][end]) for index in present] for end in (0, 1))
    return present, starts, ends


def _extract(recording: Recording) -> Arrays:
    return {"values": measure_body(recording)}


AVAILABLE_MEASURES = Extractor("measures", 2, _extract)
BODY_MEASURES = Extractor("full measures", 1, _extract, ESSENTIAL_JOINTS, KINECT_V1.joints)
"""The same with no NaN, for methods that need a value for each of the 25."""
