"""What identifying one body gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from stature.arrays import Floats
from stature.features.links import LINKS
from stature.gallery.records.person import Person
from stature.identifiers import Decision, Verdict
from stature.identifiers.decision import RIVAL
from stature.skeleton import Bone

NEAR_MISS_CHANCE = 0.3
"""From this chance on, an unknown body is worth asking the operator about."""
ALREADY_ENROLLED = "this very recording is enrolled, so the answer is no test of recognition"


@dataclass(frozen=True)
class Candidate:
    """One enrolled person's standing.

    Attributes:
        score: The method's own, from 0 to 1. It ranks, and says nothing of strangers.
        chance: That it is this person. Results from before format 2 have none.
        evidence: The method's figures for them.
        windows: The score in each window of time.
    """

    person: Person
    score: float
    chance: float | None = None
    evidence: Mapping[str, float] = field(default_factory=dict)
    windows: Floats | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Identification:
    """The answer for one body. `person` is set for a match and for nothing else."""

    method: str
    verdict: Verdict
    person: Person | None = None
    candidates: tuple[Candidate, ...] = ()
    claimed: Person | None = None
    evidence: Mapping[str, Any] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    link_weights: Floats | None = field(default=None, compare=False)
    """For a method that weighs the body's links, their weights in each frame: (frames, 14)."""
    adaptation: str = field(default="", compare=False)
    """How the method made do without joints that it expects, if it had to."""

    def weights_in(self, frame: int) -> dict[Bone, float]:
        if self.link_weights is None:
            return {}
        return dict(zip(LINKS, self.link_weights[frame].tolist(), strict=True))

    @property
    def decision(self) -> Decision:
        return self.verdict.decision

    @property
    def strength(self) -> float:
        """How far the evidence clears the threshold; in a closed set, which has none, all of it."""
        margin = self.verdict.margin
        return (self.verdict.score or 0.0) if margin is None else margin

    @property
    def is_closed_set(self) -> bool:
        """Whether everyone was taken to be enrolled, so that a stranger would be named too."""
        return bool(self.settings.get("closed_set"))

    @property
    def is_of_enrolled_walk(self) -> bool:
        return self.verdict.reason == ALREADY_ENROLLED

    @property
    def is_confirmable(self) -> bool:
        """Whether agreeing with the answer says who it was: that person, or a stranger."""
        is_open = self.claimed or self.rival or self.near_miss
        return bool(self.person) or (self.decision is Decision.UNKNOWN and not is_open)

    @property
    def people(self) -> set[Person]:
        """Everyone whom it mentions."""
        return {each.person for each in self.candidates}.union(filter(None, [self.claimed]))

    @property
    def rival(self) -> Person | None:
        """Who kept the first candidate, or the person claimed, from being named."""
        return next((c.person for c in self.candidates if c.person.id == self.verdict.rival), None)

    @property
    def likeliest(self) -> Candidate | None:
        """The candidate with the best chance, who need not be the method's first."""
        return max(self.candidates, key=lambda each: each.chance or 0, default=None)

    @property
    def near_miss(self) -> Candidate | None:
        """Who an unknown body may well be. It is a question for the operator, never a name."""
        likeliest = self.likeliest
        if self.decision is not Decision.UNKNOWN or likeliest is None:
            return None
        if self.is_of_enrolled_walk or self.is_closed_set:
            return None
        return likeliest if (likeliest.chance or 0) >= NEAR_MISS_CHANCE else None

    @property
    def someone_else(self) -> float | None:
        """The chance that it is none of the candidates."""
        chances = [each.chance for each in self.candidates if each.chance is not None]
        return max(1 - sum(chances), 0.0) if chances else None

    def without(self, person: Person) -> "Identification":
        """The answer once another body has turned out to be this person: they have no chance."""
        rest = 1 - sum(each.chance or 0 for each in self.candidates if each.person == person)
        candidates = tuple(
            replace(
                each,
                chance=0.0
                if each.person == person
                else min((each.chance or 0) / max(rest, 1e-12), 1),
            )
            for each in self.candidates
        )
        verdict = Verdict(Decision.UNKNOWN, "another body in view fits this person better")
        return replace(self, verdict=verdict, person=None, candidates=candidates)

    def yielding_to(self, others: Iterable["Identification"]) -> "Identification":
        """The answer beside those for other bodies in view, since nobody is in two places.

        A person whom another body fits better has no chance here.
        """
        holders = {each.person: each.strength for each in others if each.person}
        found = self
        while (subject := found.person or (found.likeliest and found.likeliest.person)) in holders:
            assert subject is not None
            if found.person == subject and found.strength > holders[subject]:
                break
            found = found.without(subject)
            del holders[subject]
        return found

    def leading(self, most: int) -> list[Candidate]:
        """The method's first few, of whom the last gives way to a likelier or a claimed one."""
        needed = [c for c in self.candidates if c is self.likeliest or c.person == self.claimed]
        others = [each for each in self.candidates if each not in needed][: most - len(needed)]
        return [each for each in self.candidates if each in needed or each in others]

    @property
    def reason(self) -> str:
        """The verdict's, with the rival's name for as long as they are enrolled."""
        rival = self.rival
        return self.verdict.reason.replace(RIVAL, rival.label) if rival else self.verdict.reason
