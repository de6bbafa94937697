"""Whether a recording shows enough of a real body to enrol or identify it."""

from collections.abc import Mapping

import numpy as np

from stature.errors import InsufficientDataError
from stature.skeleton.joints import Joint, Side, both_sides, sided
from stature.skeleton.recording import Recording
from stature.words import count_of

ESSENTIAL_JOINTS = both_sides("shoulder", "hip", "knee", "ankle")
SHORTEST_ENROLMENT_SECONDS = 1.0
PLAUSIBLE_HEIGHT_METRES = (0.6, 2.6)

_FRAMES_FOR_A_HEIGHT = 100
_ANKLE_TO_SHOULDER_SHARE = 0.76
"""How much of a person's height lies between the ankles and the shoulders, on average."""


def estimate_height(recording: Recording) -> float:
    """A rough standing height in metres, from bone lengths, so posture does not matter."""
    recording.require(ESSENTIAL_JOINTS)
    recording = recording.take(slice(None, None, 1 + len(recording) // _FRAMES_FOR_A_HEIGHT))
    trunk = (
        recording[Joint.SHOULDER_LEFT]
        + recording[Joint.SHOULDER_RIGHT]
        - recording[Joint.HIP_LEFT]
        - recording[Joint.HIP_RIGHT]
    )
    twice = np.linalg.norm(trunk, axis=1)
    for side in Side:
        hip, knee, ankle = sided(side, "hip", "knee", "ankle")
        twice += recording.distance(hip, knee) + recording.distance(knee, ankle)
    return float(np.median(twice)) / 2 / _ANKLE_TO_SHOULDER_SHARE


def check_identifiable(recording: Recording) -> None:
    """Raise `InsufficientDataError` unless the recording shows a whole body of human size."""
    if not len(recording):
        raise InsufficientDataError("it holds no frames")
    height = estimate_height(recording)
    shortest, tallest = PLAUSIBLE_HEIGHT_METRES
    if not shortest <= height <= tallest:
        raise InsufficientDataError(f"the body would be {height:.2f} m tall, which no person is")


def check_enrollable(recording: Recording) -> None:
    """Raise `InsufficientDataError` unless the recording can stand for a person."""
    check_identifiable(recording)
    if round(recording.seconds_seen, 2) < SHORTEST_ENROLMENT_SECONDS:
        raise InsufficientDataError(
            f"it shows the body for only {recording.seconds_seen:.2f} s; "
            f"enrolment needs at least {SHORTEST_ENROLMENT_SECONDS:g} s"
        )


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


def describe_recording(recording: Recording) -> str:
    facts = [
        recording.skeleton.title,
        count_of(len(recording), "frame"),
        f"{recording.seconds:.1f} s at {recording.frame_rate:.0f} Hz",
    ]
    if len(recording) and not recording.skeleton.missing(ESSENTIAL_JOINTS):
        facts.append(f"about {estimate_height(recording):.2f} m from sole to crown")
    return ", ".join(filter(None, [*facts, describe_dropped(recording.dropped)]))
