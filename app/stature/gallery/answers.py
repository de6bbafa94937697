"""What identifying one body gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from stature.arrays import Floats
from stature.features.links import LINKS
from stature.gallery.people import Person
from stature.identifiers import Decision, Verdict
from stature.skeleton import Bone
from stature.words import sentence


@dataclass(frozen=True)
class Candidate:
    """A person's score from 0 to 1, the method's figures for them, and the score per window."""

    person: Person
    score: float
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

    def weights_in(self, frame: int) -> dict[Bone, float]:
        if self.link_weights is None:
            return {}
        return dict(zip(LINKS, self.link_weights[frame].tolist(), strict=True))

    @property
    def decision(self) -> Decision:
        return self.verdict.decision

    @property
    def is_confirmable(self) -> bool:
        """Whether agreeing with the answer says who it was: that person, or a stranger."""
        return bool(self.person) or (self.decision is Decision.UNKNOWN and not self.claimed)

    @property
    def people(self) -> set[Person]:
        """Everyone whom it mentions."""
        return {each.person for each in self.candidates}.union(filter(None, [self.claimed]))

    @property
    def headline(self) -> str:
        if self.person:
            return self.person.label
        if self.decision is Decision.INSUFFICIENT:
            return "Not enough to tell"
        return f"Not confirmed as {self.claimed.label}" if self.claimed else "Unknown"

    @property
    def explanation(self) -> str:
        return sentence(self.verdict.reason)

    @property
    def figures(self) -> dict[str, str]:
        """The stranger check's figures and the method's, as text by title."""
        check = {"check score": self.verdict.score, "check threshold": self.verdict.threshold}
        return {
            name.replace("_", " ").capitalize(): f"{value:.3g}"
            if isinstance(value, float)
            else str(value)
            for name, value in {**self.evidence, **check}.items()
            if value is not None
        }
