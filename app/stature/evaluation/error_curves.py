"""The errors of 1:1 verification over all thresholds, which the DET and the ROC both plot."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.arrays import Floats


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """A score is accepted if it reaches the threshold. Each array has shape (points,).

    Attributes:
        thresholds: Every genuine score, rising, and then infinity.
        fmr: The false match rate: the share of impostor scores that are accepted.
        fnmr: The false non-match rate: the share of genuine scores that are not.
    """

    thresholds: Floats
    fmr: Floats
    fnmr: Floats

    @classmethod
    def of(cls, genuine: Floats, impostor: Floats) -> Self:
        thresholds = np.append(np.unique(genuine), np.inf)
        accepted = len(impostor) - np.searchsorted(np.sort(impostor), thresholds)
        missed = np.searchsorted(np.sort(genuine), thresholds)
        fnmr = missed / len(genuine) if len(genuine) else np.ones(1)
        return cls(thresholds, accepted / max(len(impostor), 1), fnmr)

    @property
    def eer(self) -> float | None:
        """The equal error rate: the least that a threshold can make the larger of the two."""
        has_genuine = len(self.thresholds) > 1
        return float(np.maximum(self.fmr, self.fnmr).min()) if has_genuine else None
