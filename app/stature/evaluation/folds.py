"""Which walks train and which are tested."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from stature.errors import InsufficientDataError, StatureError
from stature.evaluation.dataset import Dataset, Walk
from stature.words import count_of

MOST_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Fold:
    train: Sequence[Walk]
    test: Sequence[Walk]

    @cached_property
    def enrolled(self) -> set[int]:
        """The people who train. Anyone else who is tested is a stranger."""
        return {walk.person for walk in self.train}


@dataclass(frozen=True, eq=False)
class Split:
    """A dataset in folds. No walk is tested twice, or is on both sides of a fold.

    Attributes:
        notes: What the reader of the figures should know, in words for the user.
        known_copies: Content hashes that a published protocol has on both sides.
    """

    dataset: Dataset
    folds: Sequence[Fold]
    notes: Sequence[str] = ()
    known_copies: Set[str] = frozenset()

    def __post_init__(self) -> None:
        for fold in self.folds:
            trained = {walk.sample.content_hash: walk for walk in fold.train}
            for walk in fold.test:
                twin = trained.get(walk.sample.content_hash)
                if twin and walk.sample.content_hash not in self.known_copies:
                    raise overlap_error(twin, walk)

    @property
    def enrolled(self) -> list[int]:
        """Those who train in any fold, in rising order."""
        return sorted(set[int]().union(*(fold.enrolled for fold in self.folds)))

    @property
    def has_strangers(self) -> bool:
        return any(walk.person not in fold.enrolled for fold in self.folds for walk in fold.test)

    @property
    def summary(self) -> str:
        walks, tested = self.dataset.walks, sum(len(fold.test) for fold in self.folds)
        return (
            f"{len(walks)} {self.dataset.skeleton.title} recordings of "
            f"{len(self.dataset.people)} people; {tested} tested in "
            f"{count_of(len(self.folds), 'fold')}"
        )


def overlap_error(enrolled: Walk, tested: Walk) -> StatureError:
    first, second = (
        f"recording {w.key}" if isinstance(w.key, int) else w.key for w in (enrolled, tested)
    )
    what = f"{first} would be both enrolled and tested"
    if first != second:
        what = f"{second} would be tested, and holds the same frames as the enrolled {first}"
    return StatureError(f"the two sides overlap: {what}")


def make_folds(walks: Sequence[Walk], tested_in: Mapping[Walk, int]) -> list[Fold]:
    """Folds that each train on all the walks that they do not test."""
    return [
        Fold(
            [walk for walk in walks if tested_in.get(walk) != fold],
            [walk for walk in walks if tested_in.get(walk) == fold],
        )
        for fold in sorted(set(tested_in.values()))
    ]


def split_by_recording(dataset: Dataset) -> Split:
    """Deal each person's recordings in turn to up to five folds, identical ones together."""
    if not dataset.walks:
        raise InsufficientDataError("there are no recordings to evaluate")
    if len(dataset.people) == 1:
        raise InsufficientDataError(
            f"all these recordings are of {dataset.labels[dataset.people[0]]}, "
            "and an evaluation needs at least two people to tell apart"
        )
    copies: dict[int, dict[str, list[Walk]]] = defaultdict(lambda: defaultdict(list))
    owners = defaultdict(set)
    for walk in dataset.walks:
        copies[walk.person][walk.sample.content_hash].append(walk)
        owners[walk.sample.content_hash].add(walk.person)

    tested_in: dict[Walk, int] = {}
    for recordings in copies.values():
        if len(recordings) > 1:
            # A recording filed under two people has no one right answer.
            own = (walks for content, walks in recordings.items() if len(owners[content]) == 1)
            for turn, walks in enumerate(own):
                tested_in |= dict.fromkeys(walks, turn % MOST_FOLDS)
    if not tested_in:
        raise InsufficientDataError(
            "nobody can be tested: a person needs at least two different recordings, "
            "one to train on and one to test"
        )

    counts = {
        "people with one recording, who train but are not tested": sum(
            len(recordings) == 1 for recordings in copies.values()
        ),
        "copies of a recording, kept on the same side of every split": (
            len(dataset.walks) - len(owners)
        ),
        "recordings filed under several people, which train but are not tested": sum(
            len(people) > 1 for people in owners.values()
        ),
    }
    notes = [f"{what}: {count}" for what, count in counts.items() if count]
    return Split(dataset, make_folds(dataset.walks, tested_in), notes)
