"""Which walks are enrolled and which are tested, by their tags or by a folder of probes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from stature.arrays import Integers
from stature.errors import InsufficientDataError, StatureError
from stature.evaluation.dataset import Dataset, Walk
from stature.evaluation.folds import Fold, Split, overlap_error
from stature.evaluation.protocols import DEFAULT_PROTOCOL, find_protocol
from stature.skeleton import Recording
from stature.tags import TagFilter, matches, show_filter, value_of, values_by_key
from stature.words import count_of, list_some

_SHARED_FRAMES = 3
"""Two recordings with this many identical frames are cuts of one walk."""


@dataclass(frozen=True)
class Design:
    """An evaluation's protocol. With nothing set, each recording is held out in turn.

    Attributes:
        where: Only walks with these tags take part at all.
        enroll_on, test_on: If one is empty, it takes the walks with those tags' other values.
        leave_out: A tag. Each of its values is tested in turn, with the others enrolled.
        by: A tag for whose every value the figures are given; by default, `leave_out`.
    """

    protocol: str = DEFAULT_PROTOCOL
    where: TagFilter = field(default_factory=dict)
    enroll_on: TagFilter = field(default_factory=dict)
    test_on: TagFilter = field(default_factory=dict)
    leave_out: str | None = None
    by: str | None = None

    def __post_init__(self) -> None:
        find_protocol(self.protocol)
        if self.leave_out and (self.enroll_on or self.test_on):
            raise StatureError(
                "`leave_out` chooses both sides, so it takes no other choice of them"
            )

    @property
    def condition_key(self) -> str | None:
        return self.by or self.leave_out

    @property
    def summary(self) -> str:
        parts = {
            "only": show_filter(self.where),
            "enrolled on": show_filter(self.enroll_on),
            "tested on": show_filter(self.test_on),
            "leaving out each": self.leave_out,
        }
        return ", ".join(f"{title} {text}" for title, text in parts.items() if text)

    def split(self, dataset: Dataset) -> Split:
        """Raises `StatureError` if a tag is unknown, a side is empty, or the two sides overlap."""
        self._check_tags(dataset.walks)
        dataset = replace(dataset, walks=[w for w in dataset.walks if matches(w.tags, self.where)])
        if not (dataset.probes or self.leave_out or self.enroll_on or self.test_on):
            return find_protocol(self.protocol)(dataset)
        if self.protocol.lower() != DEFAULT_PROTOCOL:
            raise StatureError(
                f"{self.protocol} has folds of its own, so no other sides can be chosen"
            )
        folds = self._folds_leaving_out(dataset) if self.leave_out else [self._fold(dataset)]
        _check_sides(dataset, folds)
        used = {walk for fold in folds for walk in (*fold.train, *fold.test)}
        strangers = {w.person for fold in folds for w in fold.test if w.person not in fold.enrolled}
        notes = [self.summary] if self.summary else []
        if strangers:
            notes.append(
                f"tested as strangers, with nothing enrolled: {count_of(len(strangers), 'person')}"
            )
        if unused := len(dataset.walks) - len(used):
            notes.append(f"on neither side: {count_of(unused, 'recording')}")
        return Split(replace(dataset, walks=[w for w in dataset.walks if w in used]), folds, notes)

    def _fold(self, dataset: Dataset) -> Fold:
        if not dataset.probes:
            train = _side(dataset.walks, self.enroll_on, self.test_on)
            return Fold(train, _side(dataset.walks, self.test_on, self.enroll_on))
        return Fold(
            [
                w
                for w in dataset.walks
                if w not in dataset.probes and matches(w.tags, self.enroll_on)
            ],
            [w for w in dataset.walks if w in dataset.probes and matches(w.tags, self.test_on)],
        )

    def _folds_leaving_out(self, dataset: Dataset) -> list[Fold]:
        """With a folder of probes, each value's probes meet a gallery that lacks that value."""
        assert self.leave_out is not None
        values = {walk: value_of(walk.tags, self.leave_out) for walk in dataset.walks}
        tagged = [walk for walk in dataset.walks if values[walk]]
        tested = [walk for walk in tagged if walk in dataset.probes or not dataset.probes]
        return [
            Fold(
                [walk for walk in tagged if values[walk] != value and walk not in dataset.probes],
                [walk for walk in tested if values[walk] == value],
            )
            for value in sorted({values[walk] for walk in tested})
        ]

    def _check_tags(self, walks: Sequence[Walk]) -> None:
        """A misspelt key or value would otherwise just leave walks out."""
        known = values_by_key(walk.tags for walk in walks)
        named: TagFilter = {key: [] for key in (self.leave_out, self.by) if key}
        for wanted in (self.where, self.enroll_on, self.test_on, named):
            for key, values in wanted.items():
                if key not in known:
                    others = f"only {list_some(list(known), 8)}" if known else "nor any other"
                    raise StatureError(f"no recording has the tag {key}, {others}")
                for value in values:
                    if not any(matches(walk.tags, {key: [value]}) for walk in walks):
                        raise StatureError(
                            f"no recording has {key}={value}, only {list_some(known[key], 8)}"
                        )


def _side(walks: Sequence[Walk], own: TagFilter, other: TagFilter) -> list[Walk]:
    if own:
        return [walk for walk in walks if matches(walk.tags, own)]
    return [w for w in walks if other.keys() <= w.tags.keys() and not matches(w.tags, other)]


def _check_sides(dataset: Dataset, folds: Sequence[Fold]) -> None:
    if any(len(fold.enrolled) < 2 for fold in folds):
        raise InsufficientDataError("an evaluation needs at least two people on the enrolled side")
    if not any(walk.person in fold.enrolled for fold in folds for walk in fold.test):
        raise InsufficientDataError("none of the tested recordings is of someone who is enrolled")
    frames = {walk: _frame_hashes(dataset.recording(walk)) for walk in dataset.walks}
    for fold in folds:
        enrolled = np.sort(np.concatenate([frames[walk] for walk in fold.train]))
        for walk in fold.test:
            nearest = enrolled.take(np.searchsorted(enrolled, frames[walk]), mode="clip")
            shared = frames[walk][nearest == frames[walk]]
            if len(shared) >= _SHARED_FRAMES:
                raise overlap_error(next(w for w in fold.train if shared[0] in frames[w]), walk)


def _frame_hashes(recording: Recording) -> Integers:
    """One for each distinct frame."""
    bits = np.ascontiguousarray(recording.positions, np.float32).view(np.int32)
    rows = bits.reshape(len(recording), -1).astype(np.int64)
    return np.unique(rows @ np.random.default_rng(0).integers(2**62, size=rows.shape[1]))
