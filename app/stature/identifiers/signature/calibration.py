"""Score calibration: from similarities and quality measures to log-likelihood ratios."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stature.arrays import Floats

_TWIN_DISCOUNT, _TWIN_ODDS = 0.9, 5.0
_LARGEST_LOG_RATIO = 60.0


class Cues(NamedTuple):
    """A probe's scores and quality measures. Each broadcasts to shape (..., people).

    Attributes:
        as_enrolled, changed: The z-normed similarity under each hypothesis.
        embedded: The embedding's z-normed similarity minus `as_enrolled`, capped; 0 without one.
        novelty: How much more the probe's difference looks like a change than like a person.
        brevity: The log of how many times shorter the probe is than an enrolled walk. A short
            probe scores lower against everyone, its own person included.
        scarcity: One over the number of walks that a person usually has.
        similarities: As enrolled, changed and embedded, before z-norm; shape (..., people, 3).
    """

    as_enrolled: Floats
    changed: Floats
    embedded: Floats
    novelty: Floats
    brevity: Floats
    scarcity: float
    similarities: Floats

    def for_detection(self) -> Floats:
        """All but the similarities, and then a constant; shape (..., people, 7)."""
        return np.stack(np.broadcast_arrays(*self[:-1], 1), axis=-1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Turns cues into log-likelihood ratios: detection (anyone enrolled?), then ranking (who?).

    Detection mixes three hypotheses about each person: as enrolled, changed, or unrecognisable.
    Two are log-linear in the cues, and the third is constant, which keeps a poor fit from ruling
    anyone out altogether. Ranking is a softmax over the similarities.

    Attributes:
        detection: Shape (7, 2).
        floor: The third hypothesis's log weight.
        ranking: The weight of each similarity, shape (3,).
        left_out: The lab that it was fitted without, if any.
    """

    detection: Floats
    floor: float
    ranking: Floats
    left_out: str = ""

    def log_ratios(self, cues: Cues) -> Floats:
        """Each person's log-likelihood ratio, shape (..., people)."""
        ratios = self.ratios(cues.for_detection())
        logits = (cues.similarities @ self.ranking).astype(float)
        logits -= logits.max(axis=-1, keepdims=True)
        # Someone who fits well enough to be named alone may be the top candidate enrolled twice.
        # Their gap to the top is then only walk-to-walk variation, so it is discounted.
        logits *= 1 - _TWIN_DISCOUNT * ratios / (ratios + _TWIN_ODDS * ratios.shape[-1])
        anyone = ratios.sum(axis=-1, keepdims=True)
        return np.asarray(logits + np.log(anyone / np.exp(logits).sum(axis=-1, keepdims=True)))

    def ratios(self, for_detection: Floats) -> Floats:
        """Each person's likelihood ratio, regardless of the others; from (..., 7) to (...)."""
        as_enrolled, changed = np.moveaxis(self.hypotheses(for_detection), -1, 0)
        return np.asarray(as_enrolled + changed + np.exp(self.floor))

    def hypotheses(self, for_detection: Floats) -> Floats:
        """The "as enrolled" and "changed" terms of each ratio, shape (..., 2)."""
        log_ratios = np.minimum(for_detection @ self.detection, _LARGEST_LOG_RATIO)
        return np.asarray(np.exp(log_ratios, dtype=float))
