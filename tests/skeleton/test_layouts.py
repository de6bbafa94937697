import pytest

from stature.skeleton import AZURE, KINECT_V1, KINECT_V2, LAYOUTS, OPENNI, Joint


def test_layouts_have_their_sensors_joint_counts():
    counts = [len(set(layout.joints)) for layout in (KINECT_V1, KINECT_V2, AZURE, OPENNI)]
    assert counts == [20, 25, 32, 15]


def test_joints_stand_at_their_sensors_indices():
    assert KINECT_V1.joints[19] is Joint.FOOT_RIGHT
    assert KINECT_V2.joints[20:23] == (Joint.SHOULDER_CENTER, Joint.HAND_TIP_LEFT, Joint.THUMB_LEFT)
    assert AZURE.joints[11] is Joint.CLAVICLE_RIGHT
    assert AZURE.joints[26] is Joint.HEAD
    assert OPENNI.joints[11:13] == (Joint.WRIST_LEFT, Joint.WRIST_RIGHT)


@pytest.mark.parametrize(
    "layout",
    [each for each in LAYOUTS.values() if Joint.SPINE in each.joints],
    ids=lambda layout: layout.name,
)
def test_bones_form_one_symmetric_tree(layout):
    bones = layout.skeleton().bones
    assert len(bones) == len(layout.joints) - 1
    assert {joint for bone in bones for joint in bone} == set(layout.joints)
    assert {(a.mirrored, b.mirrored) for a, b in bones} == set(bones)


def test_without_a_spine_the_shoulders_rest_on_the_hips():
    bones = LAYOUTS["mediapipe"].skeleton().bones
    assert {(Joint.HIP_LEFT, Joint.SHOULDER_LEFT), (Joint.HIP_LEFT, Joint.HIP_RIGHT)} <= set(bones)


def test_bones_bridge_a_missing_joint():
    skeleton = KINECT_V2.skeleton(set(KINECT_V2.joints) - {Joint.ELBOW_LEFT})
    assert (Joint.SHOULDER_LEFT, Joint.WRIST_LEFT) in skeleton.bones
    assert skeleton.title == "Kinect v2 (24 of 25 joints)"
