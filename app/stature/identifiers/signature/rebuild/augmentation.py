"""Training data for the encoder: real people's frames, re-posed on other builds."""

from collections.abc import Iterator, Sequence

import numpy as np

from stature.arrays import Floats
from stature.identifiers.signature.rebuild.labs import Clip
from stature.skeleton import KINECT_V1, Joint
from stature.skeleton.filling import trunk_frames

_BUILDS_EACH = 40
_FRAMES_PER_BUILD = 128
_REAL_BUILD_WEIGHT = 3
_LENGTH_SPREAD = 0.02
"""Of each bone and of the whole body, as a share, around the lengths of another real person."""
_POSTURE_METRES = 0.027
"""How far the tip of a bone one metre long is moved; shorter ones by the square root."""

_SKELETON = KINECT_V1.skeleton()
_STARTS, _ENDS = np.array(
    [[_SKELETON.index[joint] for joint in bone] for bone in _SKELETON.bones]
).T
_TWINS = [_SKELETON.bones.index((start.mirrored, end.mirrored)) for start, end in _SKELETON.bones]


def augmented_people(clips: Sequence[Clip], rng: np.random.Generator) -> Iterator[Floats]:
    """Frames of each real person and then of each of their variants, shape (frames, 20, 3).

    A few dozen people would be learned by heart. Each variant keeps one person's movement and
    tracking errors, but has another's bone lengths and a posture of its own.
    """
    people = [
        np.concatenate([clip.recording.positions for clip in clips if clip.person == person])
        for person in sorted({clip.person for clip in clips})
    ]
    builds = [_bone_lengths(positions) for positions in people]
    for positions, own in zip(people, builds, strict=True):
        yield rng.choice(positions, _REAL_BUILD_WEIGHT * _FRAMES_PER_BUILD)
        for _ in range(_BUILDS_EACH - 1):
            jitter = _symmetric(rng.standard_normal(len(own)), 1) + rng.standard_normal()
            scales = builds[rng.integers(len(builds))] / own * np.exp(_LENGTH_SPREAD * jitter)
            posture = _symmetric(rng.standard_normal((len(own), 3)), np.array([-1, 1, 1]))
            posture *= _POSTURE_METRES * np.sqrt(own)[:, None]
            yield _reposed(rng.choice(positions, _FRAMES_PER_BUILD), scales, posture)


def _bone_lengths(positions: Floats) -> Floats:
    lengths = np.median(np.linalg.norm(positions[:, _ENDS] - positions[:, _STARTS], axis=2), axis=0)
    return np.asarray((lengths + lengths[_TWINS]) / 2)


def _symmetric(noise: Floats, mirror: Floats | float) -> Floats:
    """Standard normal noise for each bone, made the same on both sides of the body."""
    return np.asarray((noise + mirror * noise[_TWINS]) / np.sqrt(2))


def _reposed(positions: Floats, scales: Floats, posture: Floats) -> Floats:
    """Scale each bone, and move its tip by `posture`: sideways, up and forward."""
    _, trunk = trunk_frames(positions, _SKELETON)
    bones = (positions[:, _ENDS] - positions[:, _STARTS]) * scales[:, None] + posture @ trunk
    reposed = np.zeros_like(positions)
    assert _SKELETON.joints[0] is Joint.HIP_CENTER  # so each bone's start is placed before its end
    for bone, (start, end) in enumerate(zip(_STARTS, _ENDS, strict=True)):
        reposed[:, end] = reposed[:, start] + bones[:, bone]
    return reposed
