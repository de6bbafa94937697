"""A recording as identifiers see it: named, versioned features."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from stature.arrays import Arrays
from stature.features.derived_joints import with_derived_joints
from stature.skeleton import Joint, Recording, Skeleton
from stature.skeleton.faults import Faults


@dataclass(frozen=True)
class Extractor:
    """One kind of feature.

    Attributes:
        version: Raise it whenever `compute` changes, so that galleries recompute what they store.
        compute: Returns empty arrays, not an error, for a recording that has too little to give.
        joints: The joints without which it cannot be computed.
        expects: Further joints that it reads. `with_derived_joints` fills in any that are missing.
        is_raw: It takes the recording as it came. Others get it without the tracker's faults.
    """

    name: str
    version: int
    compute: Callable[[Recording], Arrays]
    joints: tuple[Joint, ...] = ()
    expects: tuple[Joint, ...] = ()
    is_raw: bool = False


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
            recording = self.recording if extractor.is_raw else self.faults.mended
            if self.skeleton.missing(extractor.expects):
                recording = with_derived_joints(recording)
            self.features[extractor.name] = extractor.compute(recording)
        return self.features[extractor.name]

    @cached_property
    def faults(self) -> Faults:
        assert self.recording is not None
        return Faults.of(self.recording)

    def reduced_to(self, extractors: Iterable[Extractor]) -> Self:
        """Only these features and no recording: small enough to keep or to send to a process."""
        return replace(
            self, recording=None, features={each.name: self[each] for each in extractors}
        )
