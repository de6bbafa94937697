"""The verifier's interface: likelihood ratios for every method's open-set decision."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass

from stature.arrays import Floats, Mask
from stature.features import Sample
from stature.identifiers.protocol import Evidence, Identifier, Model, Scores, TrainingSet
from stature.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class VerifierModel(Model):
    """A fitted verifier. Its likelihood ratios also rank people, so it is a `Model` too."""

    @abstractmethod
    def examine(self, sample: Sample, *, windows: bool = True) -> tuple[Scores, Evidence]:
        """Its own ranking, with or without that of each window, and its evidence."""

    @abstractmethod
    def similarities_between(self) -> Floats:
        """The z-normed similarity of each person to each, shape (people, people)."""

    @abstractmethod
    def updated(self, changed: TrainingSet | None, gone: Collection[int]) -> "VerifierModel":
        """With new templates for the people in `changed`, none for those `gone`, and no refit."""

    @abstractmethod
    def fit_plainly(self, data: TrainingSet) -> Mask:
        """Which samples, at a glance, fit their person's others well and best; (samples,)."""

    def score(self, sample: Sample) -> Scores:
        return self.examine(sample)[0]

    def weigh(self, sample: Sample) -> Evidence:
        return self.examine(sample, windows=False)[1]


@dataclass(frozen=True)
class Verifier(Identifier):
    """Decides whether a method's candidate gets a name. It has settings of its own."""

    name = "verifier"
    fewest_people = 1

    @property
    @abstractmethod
    def ranker(self) -> Identifier:
        """The method that ranks exactly as this verifier does, and so can share its model."""

    @abstractmethod
    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> VerifierModel:
        """Learn from the enrolled people alone: users supply no strangers."""
