"""Standardising features by the training set's mean and standard deviation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scaler:
    centre: Floats
    spread: Floats

    @classmethod
    def fit(cls, rows: Floats) -> Self:
        spread = rows.std(axis=0)
        return cls(rows.mean(axis=0), np.where(spread > 1e-9, spread, 1.0))

    def __call__(self, rows: Floats) -> Floats:
        return (rows - self.centre) / self.spread
