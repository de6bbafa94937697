"""What every identification method offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from stature.arrays import Floats, Integers, Pixels
from stature.child import Child
from stature.errors import InsufficientDataError, StatureError
from stature.features import Extractor, Sample
from stature.features.derived_joints import describe_derived_joints
from stature.identifiers.cluster_map import ClusterMap
from stature.identifiers.search import Choice, SearchGrid
from stature.progress import Progress, silent
from stature.skeleton import Recording, Skeleton
from stature.skeleton.joints import list_joints


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Samples of one skeleton, and the id of the person in each, shape (samples,).

    Attributes:
        faces: Face crops by person id, for those of the people who have any.
        held_out: The content hashes of recordings that will test the model. Whatever a method
            learned from any of them beforehand, it must do without.
    """

    samples: Sequence[Sample]
    labels: Integers
    faces: Mapping[int, Sequence[Pixels]] = field(default_factory=dict)
    held_out: Set[str] = frozenset()

    @property
    def skeleton(self) -> Skeleton:
        return self.samples[0].skeleton

    @property
    def people(self) -> Integers:
        """The distinct ids, in rising order."""
        return np.unique(self.labels)

    @property
    def classes(self) -> Integers:
        """Each sample's position in `people`."""
        return np.searchsorted(self.people, self.labels)

    def without(self, positions: Sequence[int]) -> "TrainingSet":
        kept = np.delete(np.arange(len(self.samples)), list(positions)).tolist()
        return replace(self, samples=[self.samples[at] for at in kept], labels=self.labels[kept])

    def stack(self, extractor: Extractor, key: str) -> Floats:
        """One array of equal shape from every sample, along a new first axis."""
        return np.array([sample[extractor][key] for sample in self.samples])


@dataclass(frozen=True, eq=False)
class Scores:
    """How well one sample fits each enrolled person. Scores rank; they never name anyone.

    Attributes:
        people: Person ids, shape (people,).
        values: From 0 to 1, higher for a better fit, shape (people,).
        windows: The same per window of time, shape (windows, people), if the method has windows.
        evidence: The method's own account of the scores. An array of shape (people,) holds a
            figure for each person; anything else is one plain number or text.
    """

    people: Integers
    values: Floats
    windows: Floats | None = None
    evidence: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if np.shape(self.values) != np.shape(self.people):
            raise ValueError("there must be one score for each person")
        if not np.isfinite(self.values).all():
            raise InsufficientDataError("the method's scores are not numbers")

    @property
    def order(self) -> Integers:
        """Positions in `people`, best first."""
        return np.argsort(-self.values, kind="stable")

    @property
    def best(self) -> int:
        return int(self.people[np.argmax(self.values)])


@dataclass(frozen=True, eq=False)
class Evidence:
    """How much likelier one sample is from each enrolled person than from a stranger.

    Attributes:
        log_ratios: Calibrated log-likelihood ratios, shape (people,).
        similarities: In standard deviations above a typical stranger's, shape (people,).
        source: What the evidence rests on, in words for the user.
        obstacle: Why it is too little to name anyone, if it is.
        walks_each: How many walks of a person it usually rests on.
    """

    log_ratios: Floats
    similarities: Floats
    source: str
    obstacle: str = ""
    walks_each: float = 1.0


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """What a method learned. It scores with NumPy alone.

    Fields are arrays, plain values, dataclasses of such or tuples of them, so that a gallery can
    keep a model without pickling it.
    """

    people: Integers

    ranks_at_once: ClassVar[int] = 1
    """How many samples `rank` is best given at a time."""

    @abstractmethod
    def score(self, sample: Sample) -> Scores:
        """Raises `InsufficientDataError` if the sample holds too little for this method."""

    def rank(self, samples: Sequence[Sample]) -> list[Scores | None]:
        """The values of `score`, which may come bare; None for a sample that holds too little."""
        ranked: list[Scores | None] = [None] * len(samples)
        for at, sample in enumerate(samples):
            with suppress(InsufficientDataError):
                ranked[at] = self.score(sample)
        return ranked

    def reweigh(self, sample: Sample, evidence: Evidence) -> Evidence:
        """The verifier's evidence, with any that only this model has, such as a face's."""
        return evidence

    def frame_weights(self, recording: Recording) -> Floats | None:
        """If the method weighs the body's links, their weights in each frame: (frames, 14)."""
        return None

    def link_statistics(self) -> tuple[Floats, Floats] | None:
        """If it does, the links' correlation and usual weights; shapes (14, 14) and (14,)."""
        return None

    def chosen(self) -> Mapping[str, Choice]:
        """The values that the method chose for the settings that were left at "auto"."""
        grid = self.search_grid()
        return grid.best if grid else {}

    def search_grid(self) -> SearchGrid | None:
        """If the method searched for settings, how each combination did."""
        return None

    def cluster_map(self) -> ClusterMap | None:
        """If the method clusters its observations, where they and the clusters lie."""
        return None

    def index_of(self, person: int) -> int:
        """Raises `InsufficientDataError` for someone whom the model has not seen."""
        if person not in self.people:
            raise InsufficientDataError("that person has no recordings from this sensor")
        return int(np.searchsorted(self.people, person))


@dataclass(frozen=True)
class Identifier(ABC):
    """A method. Its fields, each made with `setting`, are its settings."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    """What it does, in words for lab staff."""
    model_type: ClassVar[type[Model]]
    version: ClassVar[int] = 1
    """Raise it whenever stored models no longer fit the code, so that galleries refit them."""
    fewest_people: ClassVar[int] = 2
    slow: ClassVar[bool] = False
    """Whether fitting takes long or needs heavy imports, and so belongs in a child process."""
    imports: ClassVar[tuple[str, ...]] = ()
    """Those imports, which the child can then load while the features are gathered."""
    is_thread_safe: ClassVar[bool] = False
    """Whether several fits may run at once, and gain by it. They then report no progress."""
    weighs_links: ClassVar[bool] = False
    shipped_files: ClassVar[tuple[Path, ...]] = ()
    """Those that `fit` reads. A stored model is out of date when one of them changes."""

    @property
    @abstractmethod
    def extractors(self) -> tuple[Extractor, ...]:
        """The features that `fit` reads from its samples."""

    @property
    def uses_faces(self) -> bool:
        """Whether `fit` reads the training set's faces, and its model those of a probe."""
        return False

    @property
    def fitting_obstacle(self) -> str:
        """Why this computer cannot fit it, if it cannot. A model fitted elsewhere still scores."""
        return ""

    @abstractmethod
    def fit(self, data: TrainingSet, seed: int = 0, progress: Progress = silent) -> Model:
        """Learn from samples that passed `check`. The same seed gives the same model."""

    def withheld(self, held_out: Set[str]) -> str:
        """What `fit` does without when these recordings are held out, in words for the user."""
        return ""

    def adaptation(self, skeleton: Skeleton) -> str:
        """How the method makes do on a skeleton that lacks some of its joints, if this one does."""
        expected = dict.fromkeys(joint for each in self.extractors for joint in each.expects)
        derived = skeleton.missing(expected) and describe_derived_joints(skeleton, tuple(expected))
        return f"{self.name} {derived}, which the recordings lack" if derived else ""

    def check(self, skeleton: Skeleton, people: int) -> None:
        """Raise `InsufficientDataError`, with the reason, if this method cannot run."""
        needed = (joint for extractor in self.extractors for joint in extractor.joints)
        if missing := skeleton.missing(needed):
            raise InsufficientDataError(
                f"{self.name} needs joints that {skeleton.title} lacks: {list_joints(missing)}"
            )
        if people < self.fewest_people:
            raise InsufficientDataError(
                f"{self.name} needs at least {self.fewest_people} people with "
                f"{skeleton.layout.title} recordings, and there {'is' if people == 1 else 'are'} "
                f"{people}"
            )

    def check_fitting(self, skeleton: Skeleton, people: int) -> None:
        """As `check`, and raise `StatureError` if this computer cannot fit the method."""
        self.check(skeleton, people)
        if self.fitting_obstacle:
            raise StatureError(self.fitting_obstacle)

    @contextmanager
    def trainer(self) -> Iterator[Callable[[TrainingSet, int, Progress], Model]]:
        """A call that checks and fits once, in a child process if the method is slow."""

        def train(data: TrainingSet, seed: int, progress: Progress) -> Model:
            self.check_fitting(data.skeleton, len(data.people))
            if child is None:
                return self.fit(data, seed, progress)
            samples = [sample.reduced_to(self.extractors) for sample in data.samples]
            work = partial(self.fit, replace(data, samples=samples), seed)
            return child.run(work, f"Training {self.name}", progress)

        with Child(self.imports) if self.slow else nullcontext() as child:
            yield train
