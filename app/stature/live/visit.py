"""What is believed about one track, and when that belief may change."""

import math
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from stature.errors import InsufficientDataError
from stature.features import Sample
from stature.features.gait_cycles import walking_starts_at
from stature.gallery.answers import Identification
from stature.gallery.matcher import Matcher
from stature.gallery.people import Person
from stature.identifiers import Decision
from stature.live.tracks import Track
from stature.skeleton import Recording
from stature.skeleton.quality import check_identifiable, enrolment_obstacle

LOOK_EVERY_SECONDS = 0.25

_SHORTEST_LOOK_SECONDS = 0.75
_LONGEST_LOOK_SECONDS = 10.0
_UNKNOWN_AFTER_SECONDS = 4.0
_SHARE_PER_LOOK = 0.25
_FULL_SHARE_SECONDS = 20.0
_HISTORY_LOOKS = 120
_PROMISING_CHANCE = 0.05

# Letting go. Scores count deviations above a typical stranger, and a name takes more than three.
_RECENT_SECONDS = 2.0
_STRANGER_SCORE = 1.0
_LEAST_FALL = 2.5
_MOST_DOUBT_PER_CHECK = 0.5
_DOUBT_TO_LET_GO = 2.0


def budget_at(seconds: float) -> float:
    """The share of the false-accept budget that one look may spend.

    Neighbouring looks see nearly the same frames, so the first twenty seconds count as a few tries.
    Each later stretch is a fresh one, so the share falls fast enough for the sum to stay bounded.
    """
    return _SHARE_PER_LOOK * min(1.0, _FULL_SHARE_SECONDS / seconds) ** 2


def strength(found: Identification) -> float:
    return found.verdict.margin or 0.0


@dataclass(frozen=True, eq=False)
class NearMiss:
    """Who an unnamed visit may be, and the frames that suggest it. Only the operator can say."""

    person: Person
    recording: Recording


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
        self.near_miss: NearMiss | None = None
        self.obstacle = ""
        """Why this body cannot be judged at all, if it cannot."""
        self.history: deque[tuple[float, float]] = deque(maxlen=_HISTORY_LOOKS)
        """Seconds into the visit, and by how much the log odds then passed the threshold."""
        self.next_look = track.first_seen + _SHORTEST_LOOK_SECONDS
        self._fitting_since = self._named_at = self._fitted_until = track.first_seen
        self._doubted_below = _STRANGER_SCORE
        self._doubt = 0.0
        self._looks = 0

    @property
    def person(self) -> Person | None:
        return self.named.person if self.named else None

    @property
    def has_changed_hands(self) -> bool:
        return self._doubt >= _DOUBT_TO_LET_GO

    def look(
        self, recording: Recording, matcher: Matcher, taken: Collection[Identification] = ()
    ) -> Identification | None:
        """Weigh the latest frames. Returns the look if it earns this visit a name.

        Naming is left to the caller, who sees the other visits.

        Args:
            taken: The looks behind the names that other bodies have.
        """
        self._looks += 1
        self.obstacle = ""
        try:
            if self.person and self._looks % 2:
                self._check_recent(_last(_RECENT_SECONDS, recording), matcher, self.person)
                return None
            evidence = _without_standing_start(_last(_LONGEST_LOOK_SECONDS, recording))
            check_identifiable(evidence)
            found = self._identify(evidence, matcher, taken)
        except InsufficientDataError as error:
            self.obstacle = str(error)
            return None
        self._weigh(found)
        self._note_near_miss(found, evidence)
        if found.person is None or self.named:
            return None
        # A face can earn a name for a body that fits poorly, which must then fall further still.
        fit = _body_score(evidence, matcher, found.person)
        self._doubted_below = min(_STRANGER_SCORE, fit - _LEAST_FALL)
        return found

    def name(self, found: Identification) -> None:
        self.decision, self.named, self.near_miss = Decision.MATCH, found, None
        self._named_at = self._fitted_until = self.track.last_seen

    def lose_name(self) -> None:
        """Another body fits the person better. The next look will weigh this one without them."""
        if self.latest and self.person:
            self.latest = self.latest.without(self.person)
        self.decision, self.named, self._doubt = Decision.UNKNOWN, None, 0.0
        self.near_miss = None
        self.next_look = self.track.last_seen

    def forget(self, obstacle: str = "") -> None:
        """Drop what was concluded, because the gallery that it rested on is gone."""
        self.lose_name()
        self.decision, self.latest, self.obstacle = Decision.INSUFFICIENT, None, obstacle

    def clip(self) -> Recording:
        """The frames to keep. Under a name, none that may show someone before or after them."""
        if self.named is None:
            return self.track.footage.recording()
        start = min(self._fitting_since, self._named_at - _SHORTEST_LOOK_SECONDS)
        end = self._fitted_until - _RECENT_SECONDS if self._doubt else math.inf
        return self.track.footage.recording(start, max(end, self._named_at))

    def _identify(
        self, evidence: Recording, matcher: Matcher, taken: Collection[Identification]
    ) -> Identification:
        """Nobody is in two places, so those whom other bodies fit better have no chance here."""
        # Only a look that could give a name spends more of the budget as the stay goes on.
        budget = _SHARE_PER_LOOK if self.named else budget_at(self.track.seconds)
        found = matcher.identify(evidence, self.person, budget)
        holders = {each.person: strength(each) for each in taken}
        while not self.named and found.likeliest and found.likeliest.person in holders:
            contested = found.likeliest.person
            if found.person == contested and strength(found) > holders[contested]:
                break
            found = found.without(contested)
            del holders[contested]
        return found

    def _note_near_miss(self, found: Identification, evidence: Recording) -> None:
        """Only frames since this person began to fit, as earlier ones may be someone else's."""
        candidate = None if self.named else found.near_miss
        fitting = _last(self.track.last_seen - self._fitting_since, evidence)
        is_worth_asking = candidate and not enrolment_obstacle(fitting)
        self.near_miss = (
            NearMiss(candidate.person, fitting) if candidate and is_worth_asking else None
        )

    def _weigh(self, found: Identification) -> None:
        before, self.latest = self.latest, found
        if found.verdict.margin is not None:
            self.history.append((self.track.seconds, found.verdict.margin))
        if self.named is None:
            same_leader = (
                before is None or before.candidates[0].person == found.candidates[0].person
            )
            if not same_leader or (found.candidates[0].chance or 0) < _PROMISING_CHANCE:
                self._fitting_since = self.track.last_seen
            if found.decision is Decision.UNKNOWN and self.track.seconds >= _UNKNOWN_AFTER_SECONDS:
                self.decision = Decision.UNKNOWN
        elif found.person and strength(found) > strength(self.named):
            self.named = found

    def _check_recent(self, recent: Recording, matcher: Matcher, person: Person) -> None:
        """A long look would go on vouching after the tracker swapped people.

        Doubt is a cumulative sum, so that a badly tracked turn is forgiven and a poor fit is not.
        """
        shortfall = self._doubted_below - _body_score(recent, matcher, person)
        self._doubt = max(self._doubt + min(shortfall, _MOST_DOUBT_PER_CHECK), 0.0)
        if not self._doubt:
            self._fitted_until = self.track.last_seen


def _last(seconds: float, recording: Recording) -> Recording:
    return recording.clip(recording.seconds - seconds, math.inf)


def _without_standing_start(recording: Recording) -> Recording:
    """People enrol walking, so the frames before they set off only blur the evidence."""
    walk = recording.clip(walking_starts_at(recording), math.inf)
    return walk if walk.seconds >= _SHORTEST_LOOK_SECONDS else recording


def _body_score(recording: Recording, matcher: Matcher, person: Person) -> float:
    evidence = matcher.verifier.weigh(Sample.of(recording, matcher.skeleton))
    return float(evidence.similarities[matcher.verifier.index_of(person.id)])
