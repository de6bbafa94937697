"""Simulated walks, and how far their gait analysis is from the truth."""

from dataclasses import replace

import numpy as np

from stature.features.gait_analysis import GaitAnalysis
from stature.skeleton import Side
from stature.skeleton.simulation import Route, Walker

ROUTES = {"toward": Route(0.3, 7, np.pi), "across": Route(-3, 3, np.pi / 2), "loop": None}


def tilted(recording, degrees):
    """As a sensor sees it that is pitched by so much, and rolled by a third of that."""
    pitch, roll = np.radians([degrees, degrees / 3])
    about_x = [[1, 0, 0], [0, np.cos(pitch), -np.sin(pitch)], [0, np.sin(pitch), np.cos(pitch)]]
    about_z = [[np.cos(roll), -np.sin(roll), 0], [np.sin(roll), np.cos(roll), 0], [0, 0, 1]]
    turned = recording.positions @ (np.array(about_z) @ about_x).T
    return replace(recording, positions=turned.astype(np.float32))


def errors_of(number, route, tilt=0, right_step_phase=None):
    """Measured minus true, for the left and the right side."""
    walker = Walker.numbered(number)
    if right_step_phase:
        walker = replace(walker, gait=replace(walker.gait, right_step_phase=right_step_phase))
    walk = tilted(walker.walk(seconds=5, route=ROUTES[route]), tilt)
    truth, sides = walker.motion(route=ROUTES[route]), GaitAnalysis.of(walk).sides
    true = {
        "step_time": [truth.step_time(side) for side in Side],
        "step_length": [truth.step_length(side) for side in Side],
        "stance_share": 100 * truth.stance_share,
    }
    return {key: np.array([sides[side].values[key] for side in Side]) - true[key] for key in true}
