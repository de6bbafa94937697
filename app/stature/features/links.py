"""The 14 links of the 15-joint skeleton, which Gharghabi et al. (2016) measure."""

import numpy as np

from stature.arrays import Arrays, Floats, Mask
from stature.features.sample import Extractor
from stature.skeleton import Bone, Joint, Recording, Side, Tracking
from stature.skeleton.joints import sided
from stature.skeleton.quality import ESSENTIAL_JOINTS

LINK_PARTS = ("shoulder", "upper arm", "forearm", "flank", "thigh", "shank")
"""The six links that each side has."""


def _links_on(side: Side) -> list[Bone]:
    arm, leg = sided(side, "shoulder", "elbow", "wrist"), sided(side, "hip", "knee", "ankle")
    starts = [Joint.SHOULDER_CENTER, *arm[:-1], Joint.SPINE, *leg[:-1]]
    return list(zip(starts, arm + leg, strict=True))


LINKS: tuple[Bone, ...] = (
    (Joint.SHOULDER_CENTER, Joint.HEAD),
    (Joint.SPINE, Joint.SHOULDER_CENTER),
    *_links_on(Side.LEFT),
    *_links_on(Side.RIGHT),
)
LINK_NAMES = ("neck", "upper spine", *(f"{side} {part}" for side in Side for part in LINK_PARTS))
LINK_JOINTS = tuple(dict.fromkeys(joint for link in LINKS for joint in link))

_ENDS = np.array([[LINK_JOINTS.index(joint) for joint in link] for link in LINKS])


def link_lengths(recording: Recording) -> Floats:
    """Metres, shape (frames, 14)."""
    recording.require(LINK_JOINTS)
    return np.column_stack([recording.distance(*link) for link in LINKS])


def reliable_joints(recording: Recording) -> Mask:
    """Which of `LINK_JOINTS` were tracked, shape (frames, 15): all, if the source does not say."""
    recording.require(LINK_JOINTS)
    if recording.confidence is None:
        return np.ones((len(recording), len(LINK_JOINTS)), bool)
    columns = [recording.skeleton.index[joint] for joint in LINK_JOINTS]
    return np.asarray(recording.confidence[:, columns] == Tracking.TRACKED)


def reliable_links(joints: Mask) -> Mask:
    """The links that have a reliable joint at both ends, shape (frames, 14)."""
    return np.asarray(joints[:, _ENDS].all(axis=2))


def _extract(recording: Recording) -> Arrays:
    lengths = link_lengths(recording).astype(np.float64)
    return {"mean": lengths.mean(axis=0), "variance": lengths.var(axis=0)}


LINK_STATISTICS = Extractor("links", 2, _extract, ESSENTIAL_JOINTS, LINK_JOINTS)
