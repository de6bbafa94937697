"""What each bridge calls the joints, and in which order it sends them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from stature.skeleton import KINECT_V1, KINECT_V2, Joint, Layout, Side

TRACKING_WORDS = ("NotTracked", "Inferred", "Tracked")
"""KinectV2-OSC's words, by `Tracking` value."""
TRACKING_CONFIDENCES = (0.1, 0.5, 1.0)
"""OSCeleton's numbers, by `Tracking` value."""
OSCELETON_SCALE = (1000.0, -1000.0, 1000.0)
"""OSCeleton sends millimetres with y down, although its README says centimetres."""


@dataclass(frozen=True, eq=False)
class Dialect:
    """One bridge's way to send a skeleton. Every one of its `joints` comes in every frame."""

    name: str
    layout: Layout
    address: str
    joints: Mapping[str, Joint]

    @cached_property
    def columns(self) -> dict[bytes, int]:
        """Each joint's place in the layout, by its name on the wire."""
        return {name.encode(): self.layout.joints.index(at) for name, at in self.joints.items()}


_SDK_NAMES = {
    Joint.HIP_CENTER: "SpineBase",
    Joint.SPINE: "SpineMid",
    Joint.SHOULDER_CENTER: "SpineShoulder",
}
_SDK_JOINTS = {
    _SDK_NAMES.get(joint, joint.title().replace("_", "")): joint for joint in KINECT_V2.joints
}
_OSCELETON_JOINTS = {
    "head": Joint.HEAD,
    "neck": Joint.SHOULDER_CENTER,
    "torso": Joint.SPINE,
    "waist": Joint.HIP_CENTER,
} | {
    f"{side[0]}_{part}": Joint.on(side, part)
    for limb in (("shoulder", "elbow", "wrist", "hand"), ("hip", "knee", "ankle", "foot"))
    for side in Side
    for part in limb
}

KINECTV2_OSC = Dialect("kinectv2-osc", KINECT_V2, "/bodies", _SDK_JOINTS)
OSCELETON = Dialect("osceleton", KINECT_V1, "/joint", _OSCELETON_JOINTS)
OSCELETON2 = Dialect("osceleton2", KINECT_V2, "/osceleton2/joint", _OSCELETON_JOINTS)

DIALECTS = {dialect.name: dialect for dialect in (KINECTV2_OSC, OSCELETON, OSCELETON2)}
"""The first one that fits a layout carries all of its joints."""
