"""Telling what a tracker saw from what it guessed."""

from functools import cache
from itertools import compress

import numpy as np

from stature.arrays import Integers, Mask
from stature.skeleton.joints import Joint, Tracking
from stature.skeleton.layouts import KINECT_V1, Skeleton
from stature.skeleton.recording import Recording

HIDDEN_LEGS = "the tracker guessed the legs nearly all the time"

_MEASURED_JOINTS = frozenset([*KINECT_V1.joints, Joint.NECK])
"""Fingers and faces are left out of every feature, so guesses at them do no harm."""
_EXTREMITIES = ("hand", "foot")
_ARM = ("elbow", "wrist", "hand", "hand_tip", "thumb")
_STRETCH_METRES = 0.04
"""A guess that changes a bone's length by more than this is a wild one."""
_FEWEST_SECONDS, _LEAST_SHARE = 1.0, 0.5


def guessed_frames(recording: Recording) -> Mask:
    """The frames to leave out for their guesses, shape (frames,); none, if that would be all.

    A tracker guesses the far limbs of everyone who is side-on, and those frames hold the steps.
    So a guess is tolerated if it keeps the bone's length and the other side is seen.
    """
    if recording.confidence is None or (recording.confidence == Tracking.TRACKED).all():
        return np.zeros(len(recording), bool)
    joints, seen_on_a_side = _sightings(recording)
    is_limb = np.array([bool(joint.side) and joint.part not in _EXTREMITIES for joint in joints])
    blind = ~seen_on_a_side[:, is_limb & ~_is_hidden(seen_on_a_side, recording)].all(axis=1)
    for guessed in (blind | _has_wild_guess(recording), blind):
        if np.count_nonzero(~guessed) >= _enough_frames(recording) / 2:
            return np.asarray(guessed)
    return np.zeros(len(recording), bool)


def has_hidden_legs(recording: Recording) -> bool:
    """Whether the tracker hardly ever saw a knee or an ankle, on either side."""
    return bool(_hidden_parts(recording) & {"knee", "ankle"})


def seen_skeleton(recording: Recording) -> Skeleton:
    """Its skeleton, without the arms if the tracker hardly ever saw them on either side."""
    if not _hidden_parts(recording) & {"elbow", "wrist"}:
        return recording.skeleton
    return recording.layout.skeleton(j for j in recording.skeleton.joints if j.part not in _ARM)


def _hidden_parts(recording: Recording) -> set[str]:
    if recording.confidence is None or not len(recording):
        return set()
    if not _is_hidden(recording.confidence == Tracking.TRACKED, recording).any():
        return set()
    joints, seen_on_a_side = _sightings(recording)
    return {joint.part for joint in compress(joints, _is_hidden(seen_on_a_side, recording))}


def _sightings(recording: Recording) -> tuple[list[Joint], Mask]:
    """The measured joints, and in which frames each or its mirror image was seen."""
    skeleton, seen = recording.skeleton, np.asarray(recording.confidence == Tracking.TRACKED)
    joints = [joint for joint in skeleton.joints if joint in _MEASURED_JOINTS]
    return joints, (seen | seen[:, skeleton.mirror])[:, [skeleton.index[j] for j in joints]]


def _has_wild_guess(recording: Recording) -> Mask:
    """Which frames have a guessed bone far from the length at which it or its twin is seen."""
    ends, twins = _measured_bones(recording.skeleton)
    offsets = np.subtract(*(recording.positions.take(each, axis=1) for each in ends.T))
    lengths = np.sqrt(np.einsum("fbk,fbk->fb", offsets, offsets))
    tracked = np.asarray(recording.confidence == Tracking.TRACKED)
    seen = tracked[:, ends[:, 0]] & tracked[:, ends[:, 1]]
    totals, counts = (lengths * seen).sum(axis=0), seen.sum(axis=0)
    totals, counts = totals + totals[twins], counts + counts[twins]
    stretched = np.abs(lengths - totals / np.maximum(counts, 1)) > _STRETCH_METRES
    return np.asarray((stretched & ~seen & (counts > 0)).any(axis=1))


@cache
def _measured_bones(skeleton: Skeleton) -> tuple[Integers, list[int]]:
    """The columns of each bone's ends, shape (bones, 2), and the position of each bone's twin."""
    bones = [bone for bone in skeleton.bones if set(bone) <= _MEASURED_JOINTS]
    position = {bone: at for at, bone in enumerate(bones)}
    twins = [position.get((a.mirrored, b.mirrored), position[a, b]) for a, b in bones]
    return np.array([[skeleton.index[j] for j in bone] for bone in bones], int).reshape(
        -1, 2
    ), twins


def _is_hidden(seen: Mask, recording: Recording) -> Mask:
    return np.asarray(seen.sum(axis=0) < _enough_frames(recording))


def _enough_frames(recording: Recording) -> float:
    return min(_FEWEST_SECONDS * recording.frame_rate, _LEAST_SHARE * len(recording))
