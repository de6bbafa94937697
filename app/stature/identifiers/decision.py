"""What the stranger check concludes, and how wary it is."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Decision(StrEnum):
    MATCH = auto()
    UNKNOWN = auto()
    INSUFFICIENT = auto()


class Strictness(StrEnum):
    LENIENT = auto()
    STANDARD = auto()
    STRICT = auto()

    @property
    def one_in(self) -> int:
        """About one stranger in this many is given somebody's name."""
        return {"lenient": 20, "standard": 100, "strict": 1000}[self]


@dataclass(frozen=True)
class Verdict:
    """The stranger check's answer to "is this that person?".

    Attributes:
        reason: Why, in words for the user. It names nobody, because results outlive names.
        score: How strongly the sample points to the person. It must reach `threshold`.
        rival: Someone who fits too nearly as well for the two to be told apart.
    """

    decision: Decision
    reason: str
    score: float | None = None
    threshold: float | None = None
    rival: int | None = None

    @property
    def margin(self) -> float | None:
        """By how much the score clears the threshold; below zero, by how much it falls short."""
        return None if self.score is None or self.threshold is None else self.score - self.threshold
