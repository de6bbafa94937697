"""Weighing a probe's signature against every enrolled person's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stature.arrays import Floats
from stature.features import Sample
from stature.features.signature import BLOCKS, SIGNATURE
from stature.identifiers.decision import chances_from, odds_against_stranger
from stature.identifiers.protocol import Evidence, Scores
from stature.identifiers.signature.calibration import Calibration, Cues
from stature.identifiers.signature.comparison import Templates
from stature.identifiers.signature.impostors import Impostors
from stature.identifiers.signature.space import Space
from stature.identifiers.verifier import VerifierModel

SHORTEST_SECONDS = 0.5
"""Less than one step is ranked, but never named."""

_BRIEFEST_SECONDS = 0.2
_NEAR_DEVIATIONS = 2.0


@dataclass(frozen=True, eq=False)
class SignatureModel(VerifierModel):
    """One template per person in two or three spaces, and how to read a comparison with them.

    Attributes:
        spaces: As enrolled, changed, and then the embedding's, if it is used.
        impostors: In the first two.
        templates: Each person's mean signature, shape (people, features).
        seconds: The usual length of an enrolled walk.
        scarcity: See `Cues`.
        knows_impostors: False with neither a population nor three people to learn them from.
    """

    spaces: tuple[Space, ...]
    impostors: tuple[Impostors, ...]
    calibration: Calibration
    templates: Floats
    seconds: float
    scarcity: float
    knows_impostors: bool

    def examine(self, sample: Sample) -> tuple[Scores, Evidence]:
        """The scores are the chances, and each block of the recording is a window."""
        signature = sample[SIGNATURE]
        seconds = float(signature["seconds"])
        cues = self.cues(signature["mean"] + signature["blocks"], signature["weights"], seconds)
        log_ratios = self._log_ratios(cues)
        chances = chances_from(odds_against_stranger(log_ratios))
        fits = {"fit_as_enrolled": cues.as_enrolled[0], "fit_if_changed": cues.changed[0]}
        obstacle = ""
        if round(seconds, 2) < SHORTEST_SECONDS:
            obstacle = f"the body was seen for {seconds:.2f} s; naming needs {SHORTEST_SECONDS:g} s"
        return (
            Scores(self.people, chances[0], chances[1:], fits | {"seconds_seen": seconds}),
            Evidence(log_ratios[0], cues.as_enrolled[0], "the body and its movement fit", obstacle),
        )

    def near_pairs(self) -> Iterator[tuple[int, int, float]]:
        templates = self._templates[0]
        products, lengths = templates.projected @ templates.projected.T, templates.lengths
        similarities = templates.space.axes.similarity(products, lengths[:, None], lengths)
        near = np.triu(self.impostors[0].standardise(similarities) >= _NEAR_DEVIATIONS, 1)
        for first in np.flatnonzero(near.any(axis=1)):
            cues = self.cues(self.templates[[first]], np.ones(1, np.float32), self.seconds)
            ratios = self.calibration.ratios(cues.for_detection()[0])
            for second in np.flatnonzero(near[first]):
                yield int(self.people[first]), int(self.people[second]), math.log(ratios[second])

    def cues(self, blocks: Floats, weights: Floats, seconds: float | Floats) -> Cues:
        """Of a whole probe and then of each block, shape (..., 1 + blocks, people).

        Args:
            blocks, weights: As `Templates.compare` takes them.
            seconds: Shape (...).
        """
        as_enrolled, changed, *embedded = (
            each.compare(blocks, weights) for each in self._templates
        )
        # Without an embedding, the measures that it would be made from stand in.
        views = [as_enrolled, changed, *embedded, as_enrolled][:3]
        spans = np.multiply.outer(seconds, [1, *[1 / BLOCKS] * weights.shape[-1]])
        spans = np.clip(spans, _BRIEFEST_SECONDS, self.seconds)
        return Cues(
            self.impostors[0].standardise(as_enrolled.similarity),
            self.impostors[1].standardise(changed.similarity),
            as_enrolled.distance - changed.distance,
            np.log(self.seconds / spans)[..., None],
            self.scarcity,
            np.stack([each.similarity for each in views], axis=-1),
        )

    def _log_ratios(self, cues: Cues) -> Floats:
        log_ratios = self.calibration.log_ratios(cues)
        # Capped below 0 in a way that keeps the order: a stranger may fit just as well.
        return log_ratios if self.knows_impostors else -np.logaddexp(0, -log_ratios)

    @cached_property
    def _templates(self) -> list[Templates]:
        return [Templates(space) for space in self.spaces]
