"""A recording as identifiers see it: named, versioned features."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from stature.arrays import Arrays
from stature.skeleton import Joint, Recording, Skeleton


@dataclass(frozen=True)
class Extractor:
    """One kind of feature.

    Attributes:
        version: Raise it whenever `compute` changes, so that galleries recompute what they store.
        compute: Returns empty arrays, not an error, for a recording that has too little to give.
        joints: The joints without which it cannot be computed.
    """

    name: str
    version: int
    compute: Callable[[Recording], Arrays]
    joints: tuple[Joint, ...] = ()


@dataclass(frozen=True, eq=False)
class Sample:
    """The features of one recording, each computed once, on first use.

    A sample that comes from a gallery's store has no recording, only the features asked for.
    """

    skeleton: Skeleton
    content_hash: str
    recording: Recording | None = None
    features: dict[str, Arrays] = field(default_factory=dict)

    @classmethod
    def of(cls, recording: Recording, skeleton: Skeleton | None = None) -> Self:
        """A sample of the recording, or of those of its joints that `skeleton` has."""
        narrowed = recording.with_joints(skeleton.joints) if skeleton else recording
        return cls(narrowed.skeleton, recording.content_hash, narrowed)

    def __getitem__(self, extractor: Extractor) -> Arrays:
        if extractor.name not in self.features and self.recording is not None:
            self.recording.require(extractor.joints)
            self.features[extractor.name] = extractor.compute(self.recording)
        return self.features[extractor.name]

    def reduced_to(self, extractors: Iterable[Extractor]) -> Self:
        """Only these features and no recording: small enough to keep or to send to a process."""
        return replace(
            self, recording=None, features={each.name: self[each] for each in extractors}
        )
