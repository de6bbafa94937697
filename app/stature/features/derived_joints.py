"""Kinect v1's 20 joints from any skeleton, for the papers' methods, which expect them all."""

from dataclasses import replace
from functools import cache

import numpy as np

from stature.skeleton import KINECT_V1, Joint, Recording, Side, Skeleton, Tracking
from stature.skeleton.joints import both_sides
from stature.words import list_some

_FULL = KINECT_V1.skeleton()
_DERIVED_FROM: dict[Joint, list[tuple[Joint, ...]]] = {
    Joint.HIP_CENTER: [both_sides("hip")],
    Joint.SHOULDER_CENTER: [(Joint.NECK,), both_sides("shoulder")],
    Joint.SPINE: [both_sides("shoulder", "hip")],
    **{Joint.on(side, "wrist"): [(Joint.on(side, "hand"),)] for side in Side},
}
"""A missing joint is the mean of the first of these groups that the skeleton has."""


def with_derived_joints(recording: Recording) -> Recording:
    """The recording on Kinect v1's joints.

    A missing joint is derived from others where it can be. Otherwise it is put on the joint that
    it hangs from, so its limb has no length in anyone and counts for nothing.
    """
    if not recording.skeleton.missing(_FULL.joints):
        return recording
    index = recording.skeleton.index
    sources = [[index[each] for each in group] for group in _sources(recording.skeleton).values()]
    positions = np.stack([recording.positions[:, group].mean(axis=1) for group in sources], axis=1)
    states = recording.confidence
    if states is None:
        states = np.full(recording.positions.shape[:2], Tracking.TRACKED, np.uint8)
    confidence = np.stack([states[:, group].min(axis=1) for group in sources], axis=1)
    return replace(recording, skeleton=_FULL, positions=positions, confidence=confidence)


def describe_derived_joints(skeleton: Skeleton, needed: tuple[Joint, ...] = _FULL.joints) -> str:
    """What `with_derived_joints` does about the `needed` joints that the skeleton lacks."""
    sources = _sources(skeleton)
    absent = [joint for joint in needed if sources[joint] != (joint,)]
    derived = [joint for joint in absent if sources[joint] in _DERIVED_FROM.get(joint, ())]
    verbs = {"derives": derived, "leaves out": [j for j in absent if j not in derived]}
    return " and ".join(f"{verb} {_parts(joints)}" for verb, joints in verbs.items() if joints)


@cache
def _sources(skeleton: Skeleton) -> dict[Joint, tuple[Joint, ...]]:
    """The skeleton's joints that stand for each of the 20. One side alone is not used."""
    parents = {child: parent for parent, child in _FULL.bones}
    sources: dict[Joint, tuple[Joint, ...]] = {}
    for joint in _FULL.joints:
        for group in [(joint,), *_DERIVED_FROM.get(joint, ())]:
            if not skeleton.missing([*group, *(each.mirrored for each in group)]):
                sources[joint] = group
                break
        else:
            sources[joint] = sources[parents[joint]]
    return sources


def _parts(joints: list[Joint]) -> str:
    names = (
        f"the {joint.part} joints"
        if joint.side
        else f"the {joint.label.replace('center', 'centre')}"
        for joint in joints
    )
    return list_some(list(dict.fromkeys(names)), most=len(joints))
