"""Detecting that a named track has passed to someone else, when the tracker shows no break."""

import math

import numpy as np

from stature.arrays import Floats
from stature.features.gait_cycles import is_stepping, is_upright
from stature.skeleton import Recording
from stature.skeleton.continuity import is_seamless, place_of, pose_change
from stature.skeleton.guesses import has_hidden_legs
from stature.skeleton.quality import bone_wobble

# Similarities count standard deviations above a typical stranger, and a name takes more than three.
_WALKING_FLOOR = 1.0
_STANDING_FLOOR = -1.0
"""Someone who stands and waves fits their enrolled walk little better than a stranger does."""
_CONFIRMING_SIMILARITY = 2.5
"""A similarity this high, with no jolt, confirms that the track is still the same person's."""
_LEAST_FALL = 2.5
"""How far the similarity must fall, at least, from that at naming to the walking floor.

It matters when a face has earned the name for a body that fits poorly.
"""

_JOLT_METRES = 0.1
_WOBBLE_WHEN_LOST = 0.07
_WEIGHTS = {(True, True): 1.0, (False, True): 0.5, (True, False): 0.2, (False, False): 0.0}
"""The weight of a poor fit, by whether the body walks and whether the fall began with a jolt."""
_MOST_DOUBT_PER_CHECK = 0.5
_DOUBT_TO_LET_GO = 3.0


class Hold:
    """A CUSUM change detector on the similarity of a named track's latest seconds to its person.

    People change what they do smoothly, whereas an id that passes to someone else jolts the whole
    pose. So a poor fit counts in full only after a jolt, and not at all for a body that stands
    without one, sits, or is badly tracked. Times are on the source's clock.

    Args:
        similarity: Of the frames that earned the name.
    """

    def __init__(self, time: float, similarity: float) -> None:
        self._offset = max(_WALKING_FLOOR + _LEAST_FALL - similarity, 0.0)
        self._doubt = 0.0
        self._is_jolted = False
        self._confirmed_until = time
        self._first_jolt = math.inf

    @property
    def is_lost(self) -> bool:
        return self._doubt >= _DOUBT_TO_LET_GO

    @property
    def is_in_doubt(self) -> bool:
        return self._doubt > 0 or self._is_jolted

    def admits(self, similarity: float) -> bool:
        """Whether the latest second fits well enough for the name to appear now."""
        return similarity + self._offset >= _WALKING_FLOOR

    def check(self, recent: Recording, similarity: float) -> None:
        """Update the CUSUM with the latest second or so."""
        jolts, fit = _jolts(recent), similarity + self._offset
        # A jolt after the fit has begun to fall is not what made it fall.
        self._is_jolted |= bool(len(jolts)) and self._doubt < _MOST_DOUBT_PER_CHECK
        self._first_jolt = min([self._first_jolt, *jolts[jolts > self._confirmed_until]])
        if not len(jolts) and fit >= _CONFIRMING_SIMILARITY:
            self._confirmed_until, self._first_jolt = recent.end, math.inf
        if (
            has_hidden_legs(recent)
            or not is_upright(recent)
            or bone_wobble(recent) > _WOBBLE_WHEN_LOST
        ):
            return
        walks = is_stepping(recent)
        shortfall = (_WALKING_FLOOR if walks else _STANDING_FLOOR) - fit
        weight = _WEIGHTS[walks, self._is_jolted]
        change = weight * min(shortfall, _MOST_DOUBT_PER_CHECK) if shortfall > 0 else 2 * shortfall
        self._doubt = max(self._doubt + change, 0.0)
        if not self._doubt and not len(jolts) and fit >= _WALKING_FLOOR:
            self._is_jolted = False

    def surely_theirs_until(self, footage: Recording) -> float:
        """The time from which the track's frames may be someone else's."""
        jolts = _jolts(footage)
        first_jolt = min([self._first_jolt, *jolts[jolts > self._confirmed_until]])
        return float(
            self._confirmed_until if self._doubt and first_jolt == math.inf else first_jolt
        )


def _jolts(recording: Recording) -> Floats:
    """The times of the frames whose pose or place does not follow from the one before."""
    positions, skeleton, elapsed = recording.positions, recording.skeleton, np.diff(recording.times)
    metres = np.linalg.norm(np.diff(place_of(positions, skeleton), axis=0), axis=1)
    is_jolt = pose_change(positions[:-1], positions[1:], skeleton) > _JOLT_METRES
    is_jolt |= ~is_seamless(metres, elapsed, 1 / recording.frame_rate)
    return np.asarray(recording.start + recording.times[1:][is_jolt])
