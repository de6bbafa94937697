"""The same walk, seen another way."""

from dataclasses import replace

import numpy as np

from stature.skeleton import Joint
from stature.skeleton.joints import both_sides


def moved(recording, matrix, offset=(0, 0, 0)):
    positions = recording.positions @ np.transpose(matrix) + offset
    return replace(recording, positions=positions.astype(np.float32))


def tilted(recording, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return moved(recording, [[1, 0, 0], [0, cos, -sin], [0, sin, cos]])


def scaled(recording, factor):
    return moved(recording, factor * np.eye(3))


def waving(recording):
    """With the right forearm raised during the middle third."""
    changed, part = scaled(recording, 1), slice(len(recording) // 3, 2 * len(recording) // 3)
    elbow = recording[Joint.ELBOW_RIGHT][part]
    for joint in (Joint.WRIST_RIGHT, Joint.HAND_RIGHT):
        changed[joint][part] = elbow + (recording[joint][part] - elbow) * [1, -1, 1]
    return changed


def in_another_room(recording):
    """As by a tracker that, from where it stands, puts everyone's hips and head higher."""
    changed = scaled(recording, 1)
    for joint in (*both_sides("hip"), Joint.HIP_CENTER, Joint.HEAD):
        changed[joint][:, 1] += 0.06
    return changed


def mirrored(recording):
    """As in a mirror, with left and right named as a tracker would name them."""
    skeleton = recording.skeleton
    twins = [skeleton.index[joint.mirrored] for joint in skeleton.joints]
    return moved(replace(recording, positions=recording.positions[:, twins]), np.diag([-1, 1, 1]))
