"""From what a comparison shows to a log-likelihood ratio for each person."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stature.arrays import Floats


class Cues(NamedTuple):
    """What is known of a probe against each person. Each broadcasts to shape (..., people).

    Attributes:
        as_enrolled, changed: The z-normed similarity under each hypothesis.
        novelty: How much more the probe's difference looks like a change than like a person.
        brevity: The log of how many times shorter the probe is than an enrolled walk. A glimpse
            looks less like anybody, its own person included.
        scarcity: One over the number of walks that a person usually has.
        similarities: As enrolled, changed and embedded, before z-norm; shape (..., people, 3).
    """

    as_enrolled: Floats
    changed: Floats
    novelty: Floats
    brevity: Floats
    scarcity: float
    similarities: Floats

    def for_detection(self) -> Floats:
        """All but the similarities, and then a constant; shape (..., people, 6)."""
        return np.stack(np.broadcast_arrays(*self[:-1], 1), axis=-1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Answers two questions in turn: is it anyone who is enrolled, and if so, who?

    The first mixes three hypotheses about each person: as enrolled, changed, or past recognising.
    Two are log-linear in the cues, and the third is constant, which keeps a poor fit from ruling
    anyone out altogether. The embedding takes part in the second question alone: it tells enrolled
    people apart, but in a new room it finds strangers too alike.

    Attributes:
        detection: Shape (6, 2).
        floor: The third hypothesis's log weight.
        ranking: The weight of each similarity, shape (3,).
        left_out: The lab that it was fitted without, if any.
    """

    detection: Floats
    floor: float
    ranking: Floats
    left_out: str = ""

    def log_ratios(self, cues: Cues) -> Floats:
        """Shape (..., people)."""
        anyone = self.ratios(cues.for_detection()).sum(axis=-1, keepdims=True)
        logits = (cues.similarities @ self.ranking).astype(float)
        logits -= logits.max(axis=-1, keepdims=True)
        return np.asarray(logits + np.log(anyone / np.exp(logits).sum(axis=-1, keepdims=True)))

    def ratios(self, for_detection: Floats) -> Floats:
        """Each person's likelihood ratio, regardless of the others; from (..., 6) to (...)."""
        as_enrolled, changed = np.moveaxis(
            np.exp(for_detection @ self.detection, dtype=float), -1, 0
        )
        return np.asarray(as_enrolled + changed + np.exp(self.floor))
