"""Inferring a file's scale, axes and joint order from human proportions.

Every function takes a `sample` of frames in the file's own units and axes, with shape
(frames, joints, 3) and NaN for joints that were not seen.
"""

from functools import lru_cache

import numpy as np

from stature.arrays import Floats, Integers, cross
from stature.formats.conventions.naming import Joints
from stature.skeleton import Joint, Side
from stature.skeleton.joints import both_sides, sided

CLEARLY_HUMAN = 0.35
"""The `misfit` that joints in a wrong order do not reach, even in someone who sits."""

HUMAN_MISFIT = 0.45
"""The `misfit` up to which a skeleton passes for a tracked person."""

INHUMAN_MISFIT = 0.75
"""The `misfit` above which no tracker's errors explain it."""

SLIGHT, GROSS = 1.65, 2.2
"""Factors by which a long bone is out of proportion. Few real walks reach the first."""

_LONG_BONES = {
    ("shoulder", "elbow"): "upper arm",
    ("elbow", "wrist"): "forearm",
    ("shoulder", "hip"): "flank",
    ("hip", "knee"): "thigh",
    ("knee", "ankle"): "shank",
}
_SAMPLE_FRAMES = 32
_FARTHEST = 1e6
_NO_LENGTH = 1e-9
_FLAT = 0.02
_FLAT_PENALTY = 0.2

# Distances as shares of standing height, roughly right for every sensor.
_ACROSS = {"shoulder": 0.2, "hip": 0.095}
_ALONG = {
    ("head", "shoulder"): 0.18,
    ("neck", "shoulder"): 0.12,
    ("shoulder_center", "shoulder"): 0.11,
    ("spine", "shoulder"): 0.17,
    ("chest", "shoulder"): 0.14,
    ("hip_center", "hip"): 0.055,
    ("shoulder", "hip"): 0.28,
    ("shoulder", "elbow"): 0.155,
    ("elbow", "wrist"): 0.145,
    ("wrist", "hand"): 0.047,
    ("elbow", "hand_tip"): 0.22,
    ("elbow", "thumb"): 0.19,
    ("hip", "knee"): 0.24,
    ("knee", "ankle"): 0.22,
    ("ankle", "foot"): 0.07,
    ("ear", "shoulder"): 0.14,
}
_WIDTHS = (*_ACROSS.values(), _ALONG["hip_center", "hip"])
_TOP = (Joint.SHOULDER_CENTER, Joint.NECK, Joint.HEAD, *both_sides("shoulder"))
_BOTTOM = (Joint.HIP_CENTER, Joint.SPINE, *both_sides("hip"))
_LEGS = [sided(side, "hip", "knee", "ankle", "foot") for side in Side]


def take_sample(positions: Floats) -> Floats:
    """Frames from all over a recording that show a body; none if it never does."""
    for step in (max(len(positions) // _SAMPLE_FRAMES, 1), 1):
        x, y, z = np.abs(positions[::step]).transpose(2, 0, 1)
        reach = x + y + z
        seen = (reach > 0) & (reach < _FARTHEST)
        frames = np.flatnonzero(seen.any(axis=1))
        if len(frames) >= _SAMPLE_FRAMES // 2:
            break
    frames = frames[:: max(len(frames) // _SAMPLE_FRAMES, 1)]
    return np.where(seen[frames, :, None], positions[frames * step], np.nan)


def height(sample: Floats, joints: Joints) -> float:
    """A rough standing height from whichever limbs there are; NaN if there are none."""
    return float(_median(_median(_implied_heights(sample, joints))))


def misfit(sample: Floats, joints: Joints, *, side_on: bool = False) -> float:
    """How far the limbs are from steady, human proportions: 0.1 to 0.4 for most real walks.

    Args:
        side_on: Forgive a narrow trunk, which is what a Kinect makes of someone in profile.
    """
    logs = np.log(np.maximum(_implied_heights(sample, joints), _NO_LENGTH))
    usual = _median(logs)
    if side_on:
        kept = ~np.isin(_distances(joints)[2], _WIDTHS) | (usual > _median(usual))
        logs, usual = logs[:, kept], usual[kept]
    if np.count_nonzero(usual > np.log(_NO_LENGTH)) < max(len(usual) / 2, 3):
        return np.inf
    disproportion = np.sqrt(_mean((usual - _median(usual)) ** 2))
    unsteadiness = _mean(_median(np.abs(logs - usual)))
    # Two coordinates and a constant, or a picture's pixels, have the proportions but no depth.
    size = extent(sample)
    flat = size.min() <= _FLAT * size.max()
    return float(disproportion + 2 * unsteadiness) + (_FLAT_PENALTY if flat else 0.0)


def extent(sample: Floats) -> Floats:
    """The usual size of the body along each axis."""
    by_joint = np.ascontiguousarray(sample.swapaxes(0, 1))
    return _median(np.fmax.reduce(by_joint) - np.fmin.reduce(by_joint))


def describe_flaw(sample: Floats, joints: Joints, factor: float) -> str:
    """A long bone that is out of proportion with the rest or with its twin, if there is one."""
    heights = {}
    for ends, name in _LONG_BONES.items():
        for side in Side:
            if set(bone := sided(side, *ends)) <= set(joints):
                offsets = sample[:, joints.index(bone[0])] - sample[:, joints.index(bone[1])]
                length = _median(np.sqrt(np.vecdot(offsets, offsets)))
                if length > 0:
                    heights[side, name] = float(length) / _ALONG[ends]
    usual = float(np.median(list(heights.values()))) if heights else np.nan
    for (side, name), own in heights.items():
        for ratio in (own / usual, own / heights.get((Side.RIGHT, name), own)):
            if not 1 / factor < ratio < factor:
                return f"the {side} {name} would be {ratio:.1f} times as long as it should"
    return ""


def upward(sample: Floats, joints: Joints) -> Floats:
    """The usual direction from the hips to the head, as a unit vector; NaN if there is none."""
    top, bottom = (
        _median(sample[:, [joint in end for joint in joints]].swapaxes(0, 1))
        for end in (_TOP, _BOTTOM)
    )
    return _unit(_median(top - bottom))


def is_mirrored(sample: Floats, joints: Joints, up: Floats) -> bool:
    """Whether the feet point and the knees bend backwards, as they do in left-handed axes."""
    signs = forwardness(sample, joints, up)
    # Kinects misjudge either sign on its own, above all from the side or from behind.
    return bool(signs.sum() < -0.3 and signs.max() < 0.15)


def forwardness(sample: Floats, joints: Joints, up: Floats) -> Floats:
    """How far the knees bend forwards, and the feet point forwards; each from -1 to 1."""
    padded = np.concatenate([sample, np.full((len(sample), 1, 3), np.nan)], axis=1)
    legs = padded[:, [[joints.index(j) if j in joints else -1 for j in leg] for leg in _LEGS]]
    thigh, shank, foot = _unit(legs[:, :, 1:] - legs[:, :, :-1]).transpose(2, 0, 1, 3)
    right = _unit(legs[:, 1:, 0] - legs[:, :1, 0])
    bend = np.vecdot(cross(shank, thigh), right)
    toes = np.vecdot(cross(foot, up), right)
    signs = _median(np.array([bend.ravel(), toes.ravel()]).T)
    return np.where(np.isnan(signs), 0, signs)


def _implied_heights(sample: Floats, joints: Joints) -> Floats:
    """The height that each known distance suggests, shape (frames, distances)."""
    first, second, shares = _distances(joints)
    offsets = sample.take(first, axis=1) - sample.take(second, axis=1)
    return np.asarray(np.sqrt(np.vecdot(offsets, offsets)) / shares)


@lru_cache(maxsize=256)
def _distances(joints: Joints) -> tuple[Integers, Integers, Floats]:
    """The two columns of each distance that `joints` span, and its share of the height."""
    shares = {(f"{part}_left", f"{part}_right"): share for part, share in _ACROSS.items()}
    for side in Side:
        for (start, end), share in _ALONG.items():
            shares[start if start in joints else f"{start}_{side}", f"{end}_{side}"] = share
    column = {str(joint): index for index, joint in enumerate(joints)}
    pairs = [pair for pair in shares if set(pair) <= column.keys()]
    first, second = (np.array([column[pair[end]] for pair in pairs], int) for end in (0, 1))
    return first, second, np.array([shares[pair] for pair in pairs])


def _median(values: Floats) -> Floats:
    """The median along the first axis, ignoring NaN. Far quicker than NumPy's on small arrays."""
    if not values.size:
        return np.full(values.shape[1:], np.nan)
    columns = np.sort(values, axis=0)
    if not np.isnan(columns[-1]).any():
        return np.asarray(columns[len(values) // 2])
    columns = columns.reshape(len(values), -1)
    middle = (columns == columns).sum(axis=0) // 2
    return np.asarray(columns[middle, np.arange(len(middle))].reshape(values.shape[1:]))


def _mean(values: Floats) -> float:
    return float(values[values == values].mean())


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt(np.vecdot(vectors, vectors))[..., None])
