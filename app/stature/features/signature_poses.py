"""One frame's pose as numbers that ignore where the body is and how the sensor is turned."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, product

import numpy as np

from stature.arrays import Floats, Integers, cross
from stature.skeleton import KINECT_V1, Bone, Joint, Side, Skeleton
from stature.skeleton.joints import both_sides, sided

_SUBSTITUTE_JOINTS = {Joint.SHOULDER_CENTER: Joint.NECK}
_SIDEWAYS, _AXES = 0, range(3)
_POINTER_METRES = 0.2
"""A direction is given as the tip of a pointer this long, so that every measure is in metres."""

Measure = frozenset[Joint] | tuple[Bone, int]
"""The distance between two joints, or how far a bone points along an axis of the trunk."""


@dataclass(frozen=True, eq=False)
class PoseCode:
    """How to describe the poses of one skeleton.

    Attributes:
        columns: Where the joints that are used lie in a recording, shape (joints,).
        pairs: Turns joints into the offset within each pair, shape (pairs, joints).
        pointers: Turns joints into the trunk's up and sideways vectors and then each bone's,
            shape (2 + bones, joints).
        twins: The position of each measure's twin on the body's other side, shape (measures,).
        signs: -1 for the measures that a mirror negates, shape (measures, 1).
        rigid: The positions of the measures that no movement should change.
    """

    measures: tuple[Measure, ...]
    columns: Integers
    pairs: Floats
    pointers: Floats
    twins: Integers
    signs: Floats
    rigid: Integers

    def describe(self, positions: Floats) -> Floats:
        """From shape (frames, joints, 3) to (measures, frames), in metres."""
        joints = np.ascontiguousarray(positions[:, self.columns].transpose(2, 1, 0))
        offsets = self.pairs @ joints
        distances = np.sqrt(np.einsum("kpf,kpf->pf", offsets, offsets))

        pointers = _unit(self.pointers @ joints)
        up, sideways, bones = pointers[:, 0], pointers[:, 1], pointers[:, 2:]
        sideways = _unit(sideways - up * (sideways * up).sum(axis=0))
        axes = np.array([sideways, up, cross(sideways.T, up.T).T])
        directions = np.einsum("kbf,akf->baf", bones, _POINTER_METRES * axes)

        return np.concatenate([distances, directions.reshape(-1, len(positions))])

    def asymmetry(self, poses: Floats) -> Floats:
        """Half of what each measure differs by from its mirror image; shape (measures, frames)."""
        return np.asarray((poses - self.signs * poses[self.twins]) / 2)

    @cached_property
    def in_full_code(self) -> Integers:
        """Each measure's position among those of a skeleton that has every joint."""
        position = {measure: index for index, measure in enumerate(full_code().measures)}
        return np.array([position[measure] for measure in self.measures])

    @property
    def signature_columns(self) -> Integers:
        """Where its levels and spreads lie in the signature of a skeleton that has every joint."""
        return np.concatenate([self.in_full_code, len(full_code().measures) + self.in_full_code])


def full_code() -> PoseCode:
    return pose_code(KINECT_V1.skeleton())


@cache
def pose_code(skeleton: Skeleton) -> PoseCode:
    """The code for a skeleton that has both shoulders and both hips.

    Only Kinect v1's joints are used: the fingers and the face that later trackers add are mostly
    guesses at walking distance.
    """
    sources = {
        joint: joint if joint in skeleton.index else _SUBSTITUTE_JOINTS.get(joint, joint)
        for joint in KINECT_V1.joints
    }
    joints = [
        joint
        for joint, source in sources.items()
        if not skeleton.missing([source, source.mirrored])
    ]
    pairs = list(combinations(joints, 2))
    bones = [bone for bone in KINECT_V1.skeleton().bones if set(bone) <= set(joints)]
    measures: tuple[Measure, ...] = (*map(frozenset, pairs), *product(bones, _AXES))
    position = {measure: index for index, measure in enumerate(measures)}

    unit = dict(zip(joints, np.eye(len(joints), dtype=np.float32), strict=True))

    def offsets(links: Iterable[Sequence[Joint]]) -> Floats:
        return np.stack([unit[end] - unit[start] for start, end in links])

    up = offsets(sided(side, "hip", "shoulder") for side in Side).sum(axis=0)
    widths = [both_sides("shoulder"), both_sides("hip")]
    rigid = [*widths, *KINECT_V1.skeleton(joints).bones]
    negated = [isinstance(each, tuple) and each[1] == _SIDEWAYS for each in measures]
    return PoseCode(
        measures,
        columns=np.array([skeleton.index[sources[joint]] for joint in joints]),
        pairs=offsets(pairs),
        pointers=np.vstack([up, offsets(widths).sum(axis=0), offsets(bones)]),
        twins=np.array([position[_twin(measure)] for measure in measures]),
        signs=np.where(negated, -1, 1).astype(np.float32)[:, None],
        rigid=np.array([position[frozenset(link)] for link in rigid]),
    )


def _twin(measure: Measure) -> Measure:
    if isinstance(measure, frozenset):
        return frozenset(joint.mirrored for joint in measure)
    (start, end), axis = measure
    return (start.mirrored, end.mirrored), axis


def _unit(vectors: Floats) -> Floats:
    """Unit vectors along the first axis. Two joints in one place give zeros."""
    return np.asarray(vectors / np.maximum(np.sqrt((vectors**2).sum(axis=0)), 1e-6))
