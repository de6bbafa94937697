"""The rows that a network trains on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.features import Extractor
from stature.features.measures import BODY_MEASURES, MEASURE_NAMES
from stature.features.segments import SEGMENT_MEASURES
from stature.features.symmetry import exchange_sides
from stature.identifiers.measure_scaling import fit_measure_scaler
from stature.identifiers.protocol import TrainingSet
from stature.identifiers.scaling import Scaler


@dataclass(frozen=True)
class Augmentation:
    extractor: Extractor
    segments: int = 1
    orders: int = 1
    """How many of the 256 left/right exchanges are used."""


AUGMENTATIONS = {
    "none": Augmentation(BODY_MEASURES),
    "symmetry": Augmentation(BODY_MEASURES, orders=256),
    "segments-1": Augmentation(SEGMENT_MEASURES, segments=3),
    "segments-2": Augmentation(SEGMENT_MEASURES, segments=6),
    "segments-3": Augmentation(SEGMENT_MEASURES, segments=10),
    "segments-4": Augmentation(SEGMENT_MEASURES, segments=15),
}


@dataclass(frozen=True, eq=False)
class AugmentedRows:
    """Every vector in every order, made on demand: 10,000 walks give 2.56 million rows.

    Attributes:
        vectors: Body measures, shape (vectors, 25).
        classes: Shape (vectors,).
        orders: Rearrangements of a vector, shape (orders, 25).
    """

    vectors: Floats
    classes: Integers
    orders: Integers

    @classmethod
    def of(cls, data: TrainingSet, augmentation: Augmentation) -> Self:
        width = len(MEASURE_NAMES)
        stored = data.stack(augmentation.extractor, "values").reshape(len(data.samples), -1, width)
        return cls(
            stored[:, : augmentation.segments].reshape(-1, width),
            np.repeat(data.classes, augmentation.segments),
            exchange_sides(np.arange(width, dtype=float))[: augmentation.orders].astype(int),
        )

    def __len__(self) -> int:
        return len(self.vectors) * len(self.orders)

    def __getitem__(self, rows: Integers) -> tuple[Floats, Integers]:
        """The measures and classes of some rows, shapes (..., 25) and (...)."""
        vector, order = np.divmod(rows, len(self.orders))
        return self.vectors[vector[..., None], self.orders[order]], self.classes[vector]

    def fit_scaler(self, walks: int) -> Scaler:
        """A scaler for all rows, fitted on the first and last orders alone.

        In those two together, each column is distributed as it is over all orders.
        """
        ends = [self.vectors[:, self.orders[end]] for end in (0, -1)]
        return fit_measure_scaler(np.concatenate(ends), walks)
