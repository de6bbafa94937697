"""The same walk, seen another way."""

from dataclasses import replace

import numpy as np


def moved(recording, matrix, offset=(0, 0, 0)):
    positions = recording.positions @ np.transpose(matrix) + offset
    return replace(recording, positions=positions.astype(np.float32))


def tilted(recording, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return moved(recording, [[1, 0, 0], [0, cos, -sin], [0, sin, cos]])


def scaled(recording, factor):
    return moved(recording, factor * np.eye(3))


def mirrored(recording):
    """As in a mirror, with left and right named as a tracker would name them."""
    skeleton = recording.skeleton
    twins = [skeleton.index[joint.mirrored] for joint in skeleton.joints]
    return moved(replace(recording, positions=recording.positions[:, twins]), np.diag([-1, 1, 1]))
