"""What trackers do to recordings, simulated at random places."""

from dataclasses import replace

import numpy as np

from stature.skeleton import Joint, Tracking
from stature.skeleton.joints import both_sides

ARMS = both_sides("elbow", "wrist", "hand")
LEGS = both_sides("knee", "ankle", "foot")


def somewhere(recording, rng):
    """A frame in the middle part."""
    return int(rng.uniform(0.3, 0.7) * len(recording))


def every(seconds, recording, rng):
    """Each frame's stretch, counted from 0, when one ends about every so many seconds."""
    ends = np.cumsum(rng.uniform(0.5, 1.5, len(recording)) * seconds)
    return np.searchsorted(ends, recording.times)


def sides_swapped(recording, frames):
    positions = recording.positions.copy()
    positions[frames] = positions[frames][:, recording.skeleton.mirror]
    return replace(recording, positions=positions)


def guessed(recording, frames, joints, rng):
    """With these joints marked as inferred, and about 12 cm from where they were."""
    marked = np.zeros(recording.positions.shape[:2], bool)
    marked[frames] = [joint in joints for joint in recording.skeleton.joints]
    errors = rng.normal(0, 0.05, (2, *recording.positions.shape))
    positions = recording.positions + marked[..., None] * (errors[0] + errors[1, 0])
    before = Tracking.TRACKED if recording.confidence is None else recording.confidence
    confidence = np.where(marked, Tracking.INFERRED, before).astype(np.uint8)
    return replace(recording, positions=positions.astype(np.float32), confidence=confidence)


def frozen(recording, rng, jitter=0.003):
    positions = recording.positions[0] + rng.normal(0, jitter, recording.positions.shape)
    return replace(recording, positions=positions.astype(np.float32), confidence=None)


def beside(recording, metres, body_id="2"):
    positions = recording.positions + np.float32([metres, 0, 0])
    return replace(recording, positions=positions, body_id=body_id, start=0.0)


def followed_by(first, second, *, leap=0.0, gap=0.0):
    """One track: the second body takes over where the first was, or so many metres aside."""
    shift = first[Joint.HIP_LEFT][-1] - second[Joint.HIP_LEFT][0] + np.float32([leap, 0, 0])
    states = [first.confidence, second.confidence]
    return replace(
        first,
        times=np.concatenate([first.times, first.seconds + gap + second.times]),
        positions=np.concatenate([first.positions, second.positions + shift]),
        confidence=None if any(each is None for each in states) else np.concatenate(states),
    )


def swapping_ids(first, second, rng):
    """Two people 1.5 m apart, whose ids change places about every two seconds."""
    frames = slice(min(len(first), len(second)))
    first, second = first.take(frames), second.take(frames)
    apart = second.positions + (first[Joint.HIP_LEFT] - second[Joint.HIP_LEFT])[:, None]
    apart += np.float32([1.5, 0, 0])
    swapped = (every(2, first, rng) % 2 == 1)[:, None, None]
    return [
        replace(first, positions=np.where(swapped, *pair), confidence=None, body_id=body_id)
        for body_id, pair in {"1": (apart, first.positions), "2": (first.positions, apart)}.items()
    ]


def under_new_ids(recording, rng, lost_seconds=0.0, pause=0.0):
    """A new id about every four seconds, after frames that are lost or a pause in the clock."""
    stretch, lost = every(4, recording, rng), round(lost_seconds * recording.frame_rate)
    parts = (np.flatnonzero(stretch == at)[lost if at else 0 :] for at in np.unique(stretch))
    return [
        replace(part, body_id=str(at), start=part.start + at * pause)
        for at, part in enumerate(map(recording.take, parts), 1)
        if len(part)
    ]


def sitting_down(recording, seconds=6.0):
    """The recording, after which the body stops and sinks onto a chair in two seconds."""
    pose, index = recording.positions[-1], recording.skeleton.index
    hips = pose[[index[joint] for joint in both_sides("hip")]]
    knees = pose[[index[joint] for joint in both_sides("knee")]]
    across, thigh = hips[1] - hips[0], np.linalg.norm(hips - knees, axis=1).mean()
    backward = np.cross(across / np.linalg.norm(across), [0, 1, 0])
    count = round(seconds * recording.frame_rate)
    angles = np.radians(85) * np.minimum(np.arange(count) / recording.frame_rate / 2, 1)[:, None]
    sinking = thigh * (np.sin(angles) * backward + (np.cos(angles) - 1) * [0, 1, 0])
    moves = np.array([joint not in LEGS for joint in recording.skeleton.joints])
    noise = np.random.default_rng(0).normal(0, 0.003, (count, *pose.shape))
    positions = (pose + moves[:, None] * sinking[:, None] + noise).astype(np.float32)
    seated = replace(recording, times=np.arange(count) / recording.frame_rate, positions=positions)
    return followed_by(replace(recording, confidence=None), seated)
