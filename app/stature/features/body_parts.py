"""Parts of a body that anyone can point to, and a walk as it would be with one of them resized."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from stature.arrays import Floats
from stature.features.measures import MEASURE_BONES, MEASURE_NAMES, everyday_name
from stature.skeleton import Bone, Joint, Recording, Skeleton


@dataclass(frozen=True)
class BodyPart:
    """A length in everyday words: the mean of some of the 25 body measures, such as two sides'."""

    name: str
    measures: tuple[str, ...]

    @property
    def bones(self) -> list[Bone]:
        return [bone for column in self._columns for bone in MEASURE_BONES[column]]

    def length_in(self, measures: Floats) -> float:
        """Metres, from the 25 measures; NaN where they lack it."""
        return float(measures[self._columns].mean())

    def resized(self, recording: Recording, ratio: float) -> Recording:
        """The same movement with this part so many times as long. What hangs from it follows."""
        positions = recording.positions.copy()
        for start, end in self.bones:
            growth = (ratio - 1) * (recording[end] - recording[start])
            # A width grows to both sides, and a limb away from the trunk.
            shares = {end: 0.5, start: -0.5} if start is end.mirrored else {end: 1.0}
            for joint, share in shares.items():
                positions[:, _hanging_from(joint, recording.skeleton)] += share * growth[:, None]
        return replace(recording, positions=positions.astype(np.float32))

    @property
    def _columns(self) -> list[int]:
        return [MEASURE_NAMES.index(name) for name in self.measures]


def _paired(limb: str) -> BodyPart:
    return BodyPart(everyday_name(limb), (f"left {limb}", f"right {limb}"))


BODY_PARTS = (
    BodyPart("head and neck", ("neck",)),
    BodyPart("upper back", ("upper spine",)),
    BodyPart("shoulder width", ("chest width",)),
    _paired("upper arm"),
    _paired("forearm"),
    _paired("hand"),
    BodyPart("hip width", ("hip width",)),
    _paired("thigh"),
    _paired("shank"),
    _paired("foot"),
)


@cache
def _hanging_from(joint: Joint, skeleton: Skeleton) -> list[int]:
    """The columns of a joint and of all that are further from the hips."""
    children = [
        end for start, end in skeleton.bones if start is joint and end is not joint.mirrored
    ]
    beyond = [column for child in children for column in _hanging_from(child, skeleton)]
    return [skeleton.index[joint], *beyond]
