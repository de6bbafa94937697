"""From what a comparison shows to a log-likelihood ratio for each person."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stature.arrays import Floats

_TWIN_DISCOUNT, _TWIN_ODDS = 0.9, 5.0
_LARGEST_LOG_RATIO = 60.0


class Cues(NamedTuple):
    """What is known of a probe against each person. Each broadcasts to shape (..., people).

    Attributes:
        as_enrolled, changed: The z-normed similarity under each hypothesis.
        embedded: By how much the embedding's exceeds the first, up to a limit; 0 without one.
        novelty: How much more the probe's difference looks like a change than like a person.
        brevity: The log of how many times shorter the probe is than an enrolled walk. A glimpse
            looks less like anybody, its own person included.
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
    """Answers two questions in turn: is it anyone who is enrolled, and if so, who?

    The first mixes three hypotheses about each person: as enrolled, changed, or past recognising.
    Two are log-linear in the cues, and the third is constant, which keeps a poor fit from ruling
    anyone out altogether. The second is a softmax over the similarities.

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
        """Shape (..., people)."""
        ratios = self.ratios(cues.for_detection())
        logits = (cues.similarities @ self.ranking).astype(float)
        logits -= logits.max(axis=-1, keepdims=True)
        # Someone who fits well enough to be named alone may be the leader under another name, and
        # then their lag is only the difference between two sets of walks.
        logits *= 1 - _TWIN_DISCOUNT * ratios / (ratios + _TWIN_ODDS * ratios.shape[-1])
        anyone = ratios.sum(axis=-1, keepdims=True)
        return np.asarray(logits + np.log(anyone / np.exp(logits).sum(axis=-1, keepdims=True)))

    def ratios(self, for_detection: Floats) -> Floats:
        """Each person's likelihood ratio, regardless of the others; from (..., 7) to (...)."""
        as_enrolled, changed = np.moveaxis(self.hypotheses(for_detection), -1, 0)
        return np.asarray(as_enrolled + changed + np.exp(self.floor))

    def hypotheses(self, for_detection: Floats) -> Floats:
        """The parts of each ratio that are due to the first two, shape (..., 2)."""
        log_ratios = np.minimum(for_detection @ self.detection, _LARGEST_LOG_RATIO)
        return np.asarray(np.exp(log_ratios, dtype=float))
