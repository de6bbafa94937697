"""What is believed about one track, and when that belief may change."""

import math
from collections import deque

from stature.errors import InsufficientDataError
from stature.features import Sample
from stature.gallery.answers import Identification
from stature.gallery.matcher import Matcher
from stature.gallery.people import Person
from stature.identifiers import Decision
from stature.live.tracks import Track
from stature.skeleton import Recording
from stature.skeleton.quality import check_identifiable

LOOK_EVERY_SECONDS = 0.25
UNKNOWN_AFTER_SECONDS = 4.0

_FIRST_LOOK_SECONDS = 0.75
_LOOKS_TO_NAME = 2
_SHARE_PER_LOOK = 0.5
_FULL_SHARE_SECONDS = 20.0
_RECENT_SECONDS = 2.0
_LET_GO_SCORE = 1.5
"""In deviations above a typical stranger: far below what it takes to earn a name."""
_CHECKS_TO_LET_GO = 2
_HISTORY_LOOKS = 120


def allowance_at(seconds: float) -> float:
    """The share of the allowance for strangers that one look may spend.

    While the evidence only grows, looks see nearly the same thing and count as a few tries. Later
    each stretch is a fresh try, so the share falls fast enough for their sum to stay bounded.
    """
    return _SHARE_PER_LOOK * min(1.0, _FULL_SHARE_SECONDS / seconds) ** 2


class Visit:
    """A label only moves forward: undecided, then perhaps unknown, then perhaps a name.

    A name is never swapped for another. If the body stops fitting it, the visit is over.
    """

    def __init__(self, track: Track) -> None:
        self.track = track
        self.decision = Decision.INSUFFICIENT
        self.named: Identification | None = None
        """The strongest look behind the name that is shown."""
        self.latest: Identification | None = None
        self.obstacle = ""
        """Why this body cannot be judged at all, if it cannot."""
        self.history: deque[tuple[float, float]] = deque(maxlen=_HISTORY_LOOKS)
        """Seconds into the visit, and the stranger check's margin then."""
        self.next_look = track.first_seen + _FIRST_LOOK_SECONDS
        self._named_at = self._fitted_until = track.first_seen
        self._agreeing = self._doubts = self._looks = 0

    @property
    def person(self) -> Person | None:
        return self.named.person if self.named else None

    @property
    def has_changed_hands(self) -> bool:
        return self._doubts >= _CHECKS_TO_LET_GO

    @property
    def earned(self) -> Identification | None:
        """The latest look, if it and those just before it justify a name."""
        return self.latest if self._agreeing >= _LOOKS_TO_NAME else None

    def look(self, recording: Recording, matcher: Matcher) -> None:
        """Weigh the evidence so far. Naming is left to the caller, who sees the other visits."""
        self._looks += 1
        try:
            check_identifiable(recording)
            if self.person and self._looks % 2:
                self._check_recent(recording, matcher, self.person)
            else:
                self._weigh(
                    matcher.identify(recording, self.person, allowance_at(self.track.seconds))
                )
            self.obstacle = ""
        except InsufficientDataError as error:
            self.obstacle = str(error)

    def name(self, found: Identification) -> None:
        self.decision, self.named = Decision.MATCH, found
        self._named_at = self._fitted_until = self.track.last_seen

    def lose_name(self) -> None:
        self.decision, self.named, self._agreeing, self._doubts = Decision.UNKNOWN, None, 0, 0

    def forget(self, obstacle: str = "") -> None:
        """Drop what was concluded, because the gallery that it rested on is gone."""
        self.lose_name()
        self.decision, self.latest, self.obstacle = Decision.INSUFFICIENT, None, obstacle

    def clip(self) -> Recording:
        """The frames to keep. If the body changed hands, none that may show the second person."""
        end = self._fitted_until - _RECENT_SECONDS / 2 if self._doubts else math.inf
        return self.track.footage.recording(until=max(end, self._named_at))

    def _weigh(self, found: Identification) -> None:
        agrees = self.latest is not None and self.latest.person == found.person
        self._agreeing = (self._agreeing if agrees else 0) + 1 if found.person else 0
        self.latest = found
        if found.verdict.margin is not None:
            self.history.append((self.track.seconds, found.verdict.margin))
        if self.named is None:
            long_enough = self.track.seconds >= UNKNOWN_AFTER_SECONDS
            if found.decision is Decision.UNKNOWN and long_enough:
                self.decision = Decision.UNKNOWN
        elif found.person and strength(found) > strength(self.named):
            self.named = found

    def _check_recent(self, recording: Recording, matcher: Matcher, person: Person) -> None:
        """The whole visit would go on vouching for a while after the tracker swapped people."""
        recent = recording.clip(recording.seconds - _RECENT_SECONDS, recording.seconds)
        verdict = matcher.verify(Sample.of(recent, matcher.skeleton), person.id)
        if verdict.decision is Decision.UNKNOWN and (verdict.score or 0) < _LET_GO_SCORE:
            self._doubts += 1
        else:
            self._doubts, self._fitted_until = 0, self.track.last_seen


def strength(found: Identification) -> float:
    return found.verdict.margin or 0.0
