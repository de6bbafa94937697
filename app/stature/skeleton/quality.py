"""Whether a recording shows enough of a real body to enrol or identify it."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from stature.arrays import median
from stature.errors import InsufficientDataError
from stature.skeleton.faults import Faults
from stature.skeleton.guesses import HIDDEN_LEGS, has_hidden_legs
from stature.skeleton.joints import Side, both_sides, sided
from stature.skeleton.recording import Recording
from stature.words import count_of

ESSENTIAL_JOINTS = both_sides("shoulder", "hip", "knee", "ankle")
SHORTEST_ENROLMENT_SECONDS = 1.0
PLAUSIBLE_HEIGHT_METRES = (0.6, 2.6)

_MOTIONLESS = "the body never moves, so it is furniture or a frozen skeleton"
_FEWEST_FRAMES = 8
_STILL_METRES = 0.01
"""Someone who sits still moves some joint further than this within two seconds."""
_STILL_SECONDS = 2.0
_JITTER_ALONE = 2.5
"""Noise alone spreads a joint about this many times its jitter; real movement spreads it more."""
_FEWEST_FRAMES_PER_SECOND = 10
_LONG_BONES = tuple(pairwise(("wrist", "elbow", "shoulder", "hip", "knee", "ankle")))
_FRAMES_FOR_A_HEIGHT = 100
_ANKLE_TO_SHOULDER_SHARE = 0.76
"""How much of a person's height lies between the ankles and the shoulders, on average."""


def estimate_height(recording: Recording) -> float:
    """A rough standing height in metres, from bone lengths, so posture does not matter."""
    recording.require(ESSENTIAL_JOINTS)
    columns = [recording.skeleton.index[joint] for joint in ESSENTIAL_JOINTS]
    some = recording.positions[:: 1 + len(recording) // _FRAMES_FOR_A_HEIGHT, columns]
    left, right = np.diff(some.reshape(len(some), 2, -1, 3), axis=2).swapaxes(0, 1)
    parts = np.concatenate([left[:, :1] + right[:, :1], left[:, 1:], right[:, 1:]], axis=1)
    twice = np.sqrt(np.vecdot(parts, parts)).sum(axis=1)
    return median(twice) / 2 / _ANKLE_TO_SHOULDER_SHARE


def bone_wobble(recording: Recording) -> float:
    """The relative variation of the long bones' lengths; about 0.1 when tracking is lost."""
    wobbles = []
    for ends in _LONG_BONES:
        if not recording.skeleton.missing(both_sides(*ends)):
            lengths = sum(recording.distance(*sided(side, *ends)) for side in Side)
            wobbles.append(np.log(lengths + 1e-6).std())
    return float(np.mean(wobbles))


def is_motionless(recording: Recording) -> bool:
    """Whether nothing moves but the tracker's noise, as with a chair or a frozen skeleton."""
    if len(recording) < 2:
        return False
    spreads = np.sqrt(recording.positions.var(axis=0).sum(axis=1))
    if spreads.max() < _STILL_METRES:
        return True
    if recording.frame_rate < _FEWEST_FRAMES_PER_SECOND:
        return False

    def only_jitters(joint: int) -> bool:
        moves = np.diff(recording.positions[:, joint], axis=0)
        jitter = np.sqrt(median(np.vecdot(moves, moves)) / 2)
        return bool(spreads[joint] < max(_JITTER_ALONE * jitter, _STILL_METRES))

    return all(map(only_jitters, np.argsort(-spreads).tolist()))


def check_identifiable(recording: Recording) -> None:
    """Raise `InsufficientDataError` unless the recording shows a living body of human size."""
    if not len(recording):
        raise InsufficientDataError("it holds no frames")
    height = estimate_height(recording)
    shortest, tallest = PLAUSIBLE_HEIGHT_METRES
    if not shortest <= height <= tallest:
        raise InsufficientDataError(f"the body would be {height:.2f} m tall, which no person is")
    if recording.seconds_seen >= _STILL_SECONDS and is_motionless(recording):
        raise InsufficientDataError(_MOTIONLESS)


def is_identifiable(recording: Recording) -> bool:
    try:
        check_identifiable(recording)
    except InsufficientDataError:
        return False
    return True


def check_enrollable(recording: Recording) -> None:
    """Raise `InsufficientDataError` unless the recording can stand for a person."""
    if has_hidden_legs(recording):
        raise InsufficientDataError(HIDDEN_LEGS)
    check_identifiable(recording)
    faults = Faults.of(recording)
    seen = len(faults.mended) / recording.frame_rate
    if round(seen, 2) < SHORTEST_ENROLMENT_SECONDS:
        how = "the whole body" if faults.guessed.any() else "the body"
        raise InsufficientDataError(
            f"it shows {how} for only {seen:.2f} s; "
            f"enrolment needs at least {SHORTEST_ENROLMENT_SECONDS:g} s"
        )
    if len(faults.mended) < _FEWEST_FRAMES:
        raise InsufficientDataError(
            f"it holds only {count_of(len(faults.mended), 'usable frame')}; "
            f"enrolment needs at least {_FEWEST_FRAMES}"
        )
    if recording.seconds_seen < _STILL_SECONDS and is_motionless(recording):
        raise InsufficientDataError(_MOTIONLESS)


def enrolment_obstacle(recording: Recording) -> str | None:
    """Why the recording cannot be enrolled, if it cannot."""
    try:
        check_enrollable(recording)
    except InsufficientDataError as error:
        return str(error)
    return None


def describe_dropped(dropped: Mapping[str, int]) -> str:
    reasons = ", ".join(f"{reason}: {count}" for reason, count in dropped.items())
    return f"{count_of(sum(dropped.values()), 'frame')} dropped ({reasons})" if dropped else ""


def describe_repairs(recording: Recording) -> str:
    """Whatever was dropped in reading the recording, or is mended before it is measured."""
    return "; ".join(
        filter(None, [describe_dropped(recording.dropped), Faults.of(recording).summary])
    )


def describe_recording(recording: Recording) -> str:
    facts = [
        recording.skeleton.title,
        count_of(len(recording), "frame"),
        f"{recording.seconds:.1f} s at {recording.frame_rate:.0f} Hz",
    ]
    if len(recording) and not recording.skeleton.missing(ESSENTIAL_JOINTS):
        facts.append(f"about {estimate_height(recording):.2f} m from sole to crown")
    return "; ".join(filter(None, [", ".join(facts), describe_repairs(recording)]))
