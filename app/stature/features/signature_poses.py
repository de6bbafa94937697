"""One frame's pose as numbers that ignore where the body is and which side the sensor sees."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np

from stature.arrays import Floats, Integers
from stature.skeleton import KINECT_V1, Joint, Side, Skeleton

_STAND_INS = {Joint.SHOULDER_CENTER: Joint.NECK}
_SIDEWAYS, _AXES = 0, range(3)
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).astype(np.float32)
"""The cross product as a tensor, which is far quicker than `np.cross` on a few frames."""
_EXTREMITIES = {"hand", "foot"}

Measure = frozenset[Joint] | tuple[Joint, int]
"""The distance between two joints, or one joint's place along an axis of the trunk."""


@dataclass(frozen=True, eq=False)
class PoseCode:
    """How to describe the poses of one skeleton.

    Each measure has a twin on the other side of the body. A tracker sees the near side better
    than the far one, and sometimes confuses the two, so a pair of twins is given as its smaller
    and its larger value and not as left and right.

    Attributes:
        columns: Where the joints that are used lie in a recording, shape (joints,).
        differences: Turns joints into the offset within each pair, shape (pairs, joints).
        trunk: Turns joints into the trunk's origin, up and sideways vectors, shape (3, joints).
        twins: The position of each measure's twin, shape (measures,).
        signs: -1 for the measures that a mirror negates, shape (measures, 1).
        bones: The positions of the measures that no movement should change.
    """

    measures: tuple[Measure, ...]
    columns: Integers
    differences: Floats
    trunk: Floats
    twins: Integers
    signs: Floats
    bones: Integers

    def describe(self, positions: Floats) -> Floats:
        """From shape (frames, joints, 3) to (measures, frames), in metres."""
        joints = np.ascontiguousarray(positions[:, self.columns].transpose(2, 1, 0))
        origin, up, sideways = (self.trunk @ joints).transpose(1, 0, 2)
        joints -= origin[:, None]
        up = _unit(up)
        sideways = _unit(sideways - up * (sideways * up).sum(axis=0))
        axes = np.array([sideways, up, np.einsum("ijk,jf,kf->if", _CROSS, sideways, up)])

        offsets = self.differences @ joints
        distances = np.sqrt(np.einsum("kpf,kpf->pf", offsets, offsets))
        places = np.einsum("kjf,akf->jaf", joints, axes).reshape(-1, len(positions))
        values = np.concatenate([distances, places])
        mirrored = values[self.twins] * self.signs
        takes_smaller = (np.arange(len(values)) < self.twins)[:, None]
        poses: Floats = np.maximum(values, mirrored)
        np.minimum(values, mirrored, out=poses, where=takes_smaller)
        return poses


@cache
def pose_code(skeleton: Skeleton) -> PoseCode:
    """The code for a skeleton that has both shoulders and both hips.

    Only Kinect v1's joints are used: the fingers and the face that later trackers add are mostly
    guesses at walking distance.
    """
    sources = {
        joint: joint if joint in skeleton.index else _STAND_INS.get(joint, joint)
        for joint in KINECT_V1.joints
    }
    joints = [
        joint
        for joint, source in sources.items()
        if not skeleton.missing([source, source.mirrored])
    ]
    pairs = list(combinations(joints, 2))
    measures: tuple[Measure, ...] = (*map(frozenset, pairs), *product(joints, _AXES))
    position = {measure: index for index, measure in enumerate(measures)}

    unit = dict(zip(joints, np.eye(len(joints), dtype=np.float32), strict=True))
    shoulders, hips = ([Joint.on(side, part) for side in Side] for part in ("shoulder", "hip"))
    origin = (unit[hips[0]] + unit[hips[1]]) / 2
    up = (unit[shoulders[0]] + unit[shoulders[1]]) / 2 - origin
    sideways = unit[shoulders[1]] - unit[shoulders[0]] + unit[hips[1]] - unit[hips[0]]

    bones = [bone for bone in KINECT_V1.skeleton(joints).bones if bone[1].part not in _EXTREMITIES]
    negated = [isinstance(each, tuple) and each[1] == _SIDEWAYS for each in measures]
    return PoseCode(
        measures,
        columns=np.array([skeleton.index[sources[joint]] for joint in joints]),
        differences=np.stack([unit[first] - unit[second] for first, second in pairs]),
        trunk=np.stack([origin, up, sideways]),
        twins=np.array([position[_twin(measure)] for measure in measures]),
        signs=np.where(negated, -1, 1).astype(np.float32)[:, None],
        bones=np.unique([position[frozenset(bone)] for bone in (*bones, shoulders, hips)]),
    )


def _twin(measure: Measure) -> Measure:
    if isinstance(measure, frozenset):
        return frozenset(joint.mirrored for joint in measure)
    joint, axis = measure
    return joint.mirrored, axis


def _unit(vectors: Floats) -> Floats:
    """Along the first axis. A collapsed trunk gives zeros."""
    return np.asarray(vectors / np.maximum(np.sqrt((vectors**2).sum(axis=0)), 1e-6))
