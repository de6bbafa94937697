"""From a file's joint names or numbers to a sensor's layout and its joints."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from stature.formats.options import JointOrder, ReadOptions
from stature.formats.spellings import JointName
from stature.skeleton import (
    AZURE,
    KINECT_V1,
    KINECT_V2,
    MEDIAPIPE,
    NUITRACK,
    OPENNI,
    OTHER,
    Joint,
    Layout,
    Side,
)
from stature.skeleton.joints import both_sides
from stature.skeleton.layouts import KINECT_LAYOUTS
from stature.skeleton.recording import USUAL_FRAME_RATE

Joints = tuple[Joint | None, ...]
"""The joint behind each of a file's names; None where the layout has no such joint."""

_SYNONYMS = {joint.value: joint for joint in Joint} | {
    "spine_base": Joint.HIP_CENTER,
    "pelvis": Joint.HIP_CENTER,
    "spine_mid": Joint.SPINE,
    "spine_navel": Joint.SPINE,
    "torso": Joint.SPINE,
    "waist": Joint.HIP_CENTER,
    **{f"{part}_{side}": Joint.on(side, "foot") for part in ("foot_index", "toe") for side in Side},
    "spine_shoulder": Joint.SHOULDER_CENTER,
}

_SUBSTITUTE_JOINTS = {Joint.NECK: Joint.SHOULDER_CENTER} | dict(
    zip(both_sides("hand", "foot"), both_sides("wrist", "ankle"), strict=True)
)
"""What a name means on a sensor that has no joint of that name."""

_LIMBS = both_sides("shoulder", "elbow", "hand", "hip", "knee", "foot")
_KINECT_LIMBS = (*_LIMBS, *both_sides("wrist", "ankle"))
_FINGERS = both_sides("hand_tip", "thumb")
_SENSORS_OWN_NAMES = {
    KINECT_V1: {"hip_center", "spine", "shoulder_center", "head", "waist", *_KINECT_LIMBS},
    KINECT_V2: {"spine_base", "spine_mid", "spine_shoulder", "neck", "head"}
    | {*_KINECT_LIMBS, *_FINGERS},
    AZURE: {"pelvis", "spine_navel", "chest", "neck", "head", "nose"}
    | {*_KINECT_LIMBS, *_FINGERS, *both_sides("clavicle", "eye", "ear")},
    OPENNI: {"torso", "neck", "head", *_LIMBS},
    NUITRACK: {"waist", "torso", "neck", "head", *_KINECT_LIMBS, *both_sides("clavicle")},
    MEDIAPIPE: {*MEDIAPIPE.joints, "foot_index_left", "foot_index_right"},
}
_DISTINCTIVE_NAMES = {
    AZURE: {"pelvis", "spine_navel", "chest", *both_sides("clavicle", "hand_tip")},
    NUITRACK: {"waist", *both_sides("clavicle")},
    MEDIAPIPE: {"foot_index_left", "foot_index_right"},
}
"""Names that mark a layout. A file needs two, as many trackers have eyes, ears or a waist."""
FOREIGN_NAMES = {f"{part}_{side}" for part in ("heel", "toe") for side in Side}
"""No Kinect has these."""


def _left_then_right(*parts: str) -> tuple[Joint, ...]:
    return tuple(joint for part in parts for joint in both_sides(part))


@dataclass(frozen=True)
class Order:
    """The joints of a recorder that does not name them, and its frame rate."""

    layout: Layout
    joints: Joints
    frame_rate: float = USUAL_FRAME_RATE


ORDERS = {
    JointOrder.KINECT_V1: Order(KINECT_V1, KINECT_V1.joints),
    JointOrder.KINECT_V2: Order(KINECT_V2, KINECT_V2.joints),
    JointOrder.AZURE: Order(AZURE, AZURE.joints),
    JointOrder.OPENNI: Order(OPENNI, OPENNI.joints),
    JointOrder.NITE: Order(
        OPENNI,
        (
            *OPENNI.joints[:3],
            *both_sides("shoulder", "elbow", "wrist"),
            *both_sides("hip", "knee", "ankle"),
        ),
    ),
    JointOrder.MSR_ACTION3D: Order(
        KINECT_V1,
        (
            *(*both_sides("shoulder"), Joint.SHOULDER_CENTER, Joint.SPINE),
            *(*both_sides("hip"), Joint.HIP_CENTER),
            *_left_then_right("elbow", "wrist", "hand", "knee", "ankle", "foot"),
            Joint.HEAD,
        ),
        frame_rate=15.0,
    ),
    JointOrder.UTD_MHAD: Order(KINECT_V1, (*KINECT_V1.joints[3::-1], *KINECT_V1.joints[4:])),
    JointOrder.MEDIAPIPE: Order(
        MEDIAPIPE,
        (
            *(Joint.NOSE, None, Joint.EYE_LEFT, None, None, Joint.EYE_RIGHT, None),
            *(*both_sides("ear"), None, None),
            *(*_left_then_right("shoulder", "elbow", "wrist"), None, None, None, None),
            *(*_left_then_right("thumb", "hip", "knee", "ankle"), None, None, *both_sides("foot")),
        ),
    ),
}


@dataclass(frozen=True)
class Naming:
    """One way to understand a file's joints."""

    layout: Layout
    joints: Joints
    order: JointOrder | None = None


def joint_counts(options: ReadOptions) -> list[int]:
    """How many joints a file that does not name them may hold."""
    return sorted({len(ORDERS[order].joints) for order in _allowed_orders(options)})


@lru_cache(maxsize=256)
def namings(names: tuple[JointName, ...], options: ReadOptions) -> tuple[Naming, ...]:
    """The ways to understand `names` that the names alone leave open."""
    if numbers := [name for name in names if isinstance(name, int)]:
        return _by_number(numbers, options)
    spelt = _with_sides([str(name) for name in names])
    if options.layout:
        return (Naming(options.layout, _joints_in(options.layout, spelt)),)
    found = [Naming(layout, _joints_in(layout, spelt)) for layout in _SENSORS_OWN_NAMES]

    def has_distinctive_names(naming: Naming) -> bool:
        return len(_DISTINCTIVE_NAMES.get(naming.layout, set()).intersection(spelt)) >= 2

    def fit(naming: Naming) -> tuple[int, int, bool]:
        known = len(names) - naming.joints.count(None)
        own = len(_SENSORS_OWN_NAMES[naming.layout].intersection(spelt))
        return known, own, known == len(naming.layout.joints)

    found = [each for each in found if each.layout in KINECT_LAYOUTS or has_distinctive_names(each)]
    best = max(map(fit, found))
    fitting = [naming for naming in found if fit(naming) == best]
    is_only_like_azure = all(
        each.layout is AZURE and not has_distinctive_names(each) for each in fitting
    )
    is_foreign = FOREIGN_NAMES.intersection(spelt) and fitting[0].layout is not MEDIAPIPE
    if is_only_like_azure or is_foreign:
        return (Naming(OTHER, _joints_in(OTHER, spelt)), *fitting)
    return tuple(fitting)


def _allowed_orders(options: ReadOptions) -> list[JointOrder]:
    if options.joint_order:
        return [options.joint_order]
    return [order for order in ORDERS if options.layout in (None, ORDERS[order].layout)]


def _by_number(numbers: Sequence[int], options: ReadOptions) -> tuple[Naming, ...]:
    """Joints are numbered from 0 or from 1. An order that they fill beats one that they do not."""
    found = [
        Naming(order.layout, tuple(order.joints[number - first] for number in numbers), name)
        for name in _allowed_orders(options)
        for order in [ORDERS[name]]
        for first in (0, 1)
        if first <= min(numbers)
        and max(numbers) - first < len(order.joints)
        # An order with gaps fits too easily, so it must be filled.
        and (all(order.joints) or len(numbers) == len(order.joints))
    ]
    return tuple(
        [n for n in found if n.order and len(numbers) == len(ORDERS[n.order].joints)] or found
    )


def _with_sides(names: list[str]) -> list[str]:
    """Where a file has both "shoulder" and "right shoulder", its unmarked limbs are the left."""
    for side in Side:
        for joint in Joint:
            marked_once = joint.mirrored in names and joint not in names
            if joint.side is side and joint.part in names and marked_once:
                return [f"{n}_{side}" if f"{n}_{side}" in _SYNONYMS else n for n in names]
    return names


def _joints_in(layout: Layout, names: Sequence[str]) -> Joints:
    literal = [_SYNONYMS.get(name) for name in names]
    joints: list[Joint | None] = []
    for joint in literal:
        if joint and joint not in layout.joints and _SUBSTITUTE_JOINTS.get(joint) not in literal:
            joint = _SUBSTITUTE_JOINTS.get(joint)
        joints.append(joint if joint in layout.joints and joint not in joints else None)
    return tuple(joints)
