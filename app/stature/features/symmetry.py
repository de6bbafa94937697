"""Left limbs against right ones, and the 256 ways of exchanging them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.features.measures import (
    LEFT_LIMBS,
    LIMB_PARTS,
    MEASURE_NAMES,
    RIGHT_LIMBS,
    measure_frames,
)
from stature.skeleton import Recording


def _exchange_orders() -> Integers:
    pairs = len(LIMB_PARTS)
    exchanged = (np.arange(2**pairs)[:, None] >> np.arange(pairs)) & 1
    orders = np.tile(np.arange(len(MEASURE_NAMES)), (len(exchanged), 1))
    gap = LEFT_LIMBS.start - RIGHT_LIMBS.start
    orders[:, RIGHT_LIMBS] += gap * exchanged
    orders[:, LEFT_LIMBS] -= gap * exchanged
    return orders


_EXCHANGE_ORDERS = _exchange_orders()


def exchange_sides(measures: Floats) -> Floats:
    """Every way of swapping left and right limbs (Kwon and Lee 2020, Algorithm 1).

    Shape (..., 25) becomes (..., 256, 25), and the first of the 256 is the original.
    """
    return measures[..., _EXCHANGE_ORDERS]


@dataclass(frozen=True, eq=False)
class Symmetry:
    """The eight paired limbs of one recording, in metres; NaN where a joint is missing.

    Attributes:
        left, right: Lengths in each frame, shape (frames, 8).
        exchanged: The recording's 256 exchanged vectors, shape (256, 25).
    """

    left: Floats
    right: Floats
    exchanged: Floats

    @classmethod
    def of(cls, recording: Recording) -> Self:
        frames = measure_frames(recording)
        exchanged = exchange_sides(frames.mean(axis=0))
        return cls(frames[:, LEFT_LIMBS], frames[:, RIGHT_LIMBS], exchanged)

    @property
    def index(self) -> Floats:
        """Left minus right as a percentage of their mean, shape (8,); 0 is symmetric."""
        left, right = self.left.mean(axis=0), self.right.mean(axis=0)
        return np.asarray(200 * (left - right) / np.maximum(left + right, 1e-9))

    @property
    def exchange_distances(self) -> Floats:
        """How far each exchanged vector lies from the original, shape (256,)."""
        return np.asarray(np.sqrt(np.nansum((self.exchanged - self.exchanged[0]) ** 2, axis=1)))
