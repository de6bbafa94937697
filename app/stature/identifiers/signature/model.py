"""Scoring a probe's signature against every enrolled person's template."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from stature.arrays import Arrays, Floats, Integers, Mask
from stature.features import Sample
from stature.features.signature import BLOCKS, SIGNATURE
from stature.identifiers.decision import chances_from, odds_against_stranger
from stature.identifiers.protocol import Evidence, Scores, TrainingSet
from stature.identifiers.signature.calibration import Calibration, Cues
from stature.identifiers.signature.comparison import Templates
from stature.identifiers.signature.enrolled import Enrolled, sums_by_class
from stature.identifiers.signature.impostors import Impostors
from stature.identifiers.signature.space import HYPOTHESES, Space, fisher, fit_axes, own_spreads
from stature.identifiers.verifier import VerifierModel
from stature.threads import in_threads

SHORTEST_SECONDS = 0.5
"""Less than one step is ranked, but never named."""

_BRIEFEST_SECONDS = 0.2
_PEOPLE_THAT_SETTLE_THE_AXES = 1000
"""They outnumber the axes so far that a newcomer brings no direction of their own."""
_PLAIN_DEVIATIONS = 2.0
_PROBES_PER_PRODUCT, _WALKS_PER_PRODUCT = 32, 512
_MOST_EMBEDDED_LEAD = 2.0
"""In standard deviations. Bodies unlike the encoder's training data all embed alike."""
_SIZE_TOLERANCE, _SIZE_PER_DEVIATION = 0.03, 0.02
"""Angles barely notice size, so a body that differs by more than this share loses similarity.
The tolerance is wider for a short probe, and twice as wide for someone who has changed."""


@dataclass(frozen=True, eq=False)
class SignatureModel(VerifierModel):
    """One template per person in two or three spaces, with z-norm and score calibration.

    Attributes:
        spaces: As enrolled, changed, and then the embedding's, if it is used.
        impostors: The impostor distribution in each space.
        handicaps: Subtracted from each person's similarities for ranking; shape (spaces, people).
        templates: Each person's mean signature, shape (people, features).
        bones: The columns of a signature whose sum is the body's size.
        seconds: The usual length of an enrolled walk.
        scarcity: See `Cues`.
        knows_impostors: False with neither a population nor three people to learn them from.
    """

    spaces: tuple[Space, ...]
    impostors: tuple[Impostors, ...]
    calibration: Calibration
    handicaps: Floats
    templates: Floats
    bones: Integers
    seconds: float
    scarcity: float
    knows_impostors: bool

    ranks_at_once = 8 * _PROBES_PER_PRODUCT

    def examine(self, sample: Sample, *, windows: bool = True) -> tuple[Scores, Evidence]:
        """Each person's posterior probability, overall and per block, and the evidence."""
        signature, seconds = sample[SIGNATURE], float(sample[SIGNATURE]["seconds"])
        cues = self._cues_of(signature, each_block=windows)
        log_ratios = self._log_ratios(cues)
        chances = chances_from(odds_against_stranger(log_ratios))
        fits = {"fit_as_enrolled": cues.as_enrolled[0], "fit_if_changed": cues.changed[0]}
        by_window = chances[1:] if windows else None
        scores = Scores(self.people, chances[0], by_window, fits | {"seconds_seen": seconds})
        return scores, _evidence(log_ratios, cues, seconds)

    def rank(self, samples: Sequence[Sample]) -> list[Scores | None]:
        """Several to a matrix product, on several cores."""

        def chances_of(start: int) -> Floats:
            some = signatures[start : start + _PROBES_PER_PRODUCT]
            stacked = {key: np.array([each[key] for each in some]) for key in some[0]}
            log_ratios = self._log_ratios(self._cues_of(stacked, each_block=False))
            return chances_from(odds_against_stranger(log_ratios[:, 0]))

        signatures = [sample[SIGNATURE] for sample in samples]
        parts = in_threads(chances_of, range(0, len(samples), _PROBES_PER_PRODUCT))
        return [
            Scores(self.people, chances) if np.isfinite(chances).all() else None
            for chances in chain(*parts)
        ]

    def fit_plainly(self, data: TrainingSet) -> Mask:
        """By their means alone, with no blocks pooled. Nobody fits whom the model does not know."""
        means = data.stack(SIGNATURE, "mean").astype(np.float32, copy=False)
        own = np.minimum(np.searchsorted(self.people, data.labels), len(self.people) - 1)
        is_known, classes = self.people[own] == data.labels, data.classes
        others = np.maximum(np.bincount(classes)[classes, None] - 1, 1).astype(np.float32)

        def of_their_other_walks(rows: Floats) -> Floats:
            return np.asarray((sums_by_class(rows, classes)[classes] - rows) / others)

        def fit_in(view: int) -> Mask:
            templates = self._templates[view]
            projected, directions = templates.space.project(means), templates.space.axes.directions
            walks, everyone = directions(projected), directions(templates.space.projected)
            genuine = np.vecdot(walks, directions(of_their_other_walks(projected)))
            deviations = self.impostors[view].standardise(fisher(genuine), own)
            is_best = genuine > _best_rival(walks, everyone, own)
            return np.asarray(is_best & (deviations >= _PLAIN_DEVIATIONS))

        sizes = means[:, self.bones].sum(axis=1, keepdims=True)
        is_of_size = np.abs(of_their_other_walks(sizes) / sizes - 1)[:, 0] <= _SIZE_TOLERANCE
        fits = in_threads(fit_in, range(len(self.spaces)))
        return np.asarray(np.all([is_known, is_of_size, *fits], axis=0))

    def similarities_between(self) -> Floats:
        """Z-normed similarities between templates, shape (people, people).

        "As enrolled" and "changed" are averaged, since people may enrol on different days.
        """
        mismatch = np.abs(np.log(self._sizes)[:, None] - np.log(self._sizes))
        both = -np.maximum(mismatch - 2 * _SIZE_TOLERANCE, 0) / _SIZE_PER_DEVIATION
        for templates, impostors in zip(self._templates[:2], self.impostors, strict=False):
            directions = templates.space.axes.directions(templates.space.projected)
            both += impostors.standardise(fisher(directions @ directions.T)) / 2
        return np.asarray((both + both.T) / 2)

    def updated(self, changed: TrainingSet | None, gone: Collection[int]) -> "SignatureModel":
        """The whitening and the impostors stand as fitted; the templates and axes follow."""
        fresh = Enrolled.of(changed) if changed else None
        new_people = changed.people if changed else self.people[:0]
        stays = ~np.isin(self.people, [*gone, *new_people])
        order = np.argsort(np.concatenate([self.people[stays], new_people]))

        def joined(old: Floats, new: Floats | None) -> Floats:
            return np.concatenate([old[stays], old[:0] if new is None else new], dtype=old.dtype)[
                order
            ]

        spaces, impostors, handicaps = [], [], []
        for view, old, impostor in zip(HYPOTHESES, self.spaces, self.impostors, strict=False):
            placed = joined(old.templates, old.whiten(fresh.templates) if fresh else None)
            is_settled = len(old.templates) >= _PEOPLE_THAT_SETTLE_THE_AXES
            axes = old.axes if is_settled else fit_axes(view, placed, impostor.population)
            spaces.append(replace(old, templates=placed, axes=axes))
            spreads = joined(
                impostor.spreads, own_spreads(view, spaces[-1], fresh) if fresh else None
            )
            templates = Templates(spaces[-1])
            impostors.append(impostor.against(templates, spreads))
            handicaps.append(view.handicap * templates.window_similarity(spreads))
        return replace(
            self,
            people=np.union1d(self.people[stays], new_people),
            spaces=tuple(spaces),
            impostors=tuple(impostors),
            handicaps=np.array(handicaps, np.float32),
            templates=joined(self.templates, fresh.templates if fresh else None),
        )

    def cues(
        self, blocks: Floats, weights: Floats, seconds: float | Floats, *, each_block: bool = False
    ) -> Cues:
        """The cues of a whole probe and then, if asked, of each block; shape (..., rows, people).

        Args:
            blocks, weights: As `Templates.compare` takes them.
            seconds: Shape (...).
        """
        compared = [
            each.compare(blocks, weights, each_block=each_block) for each in self._templates
        ]
        normed = [
            impostors.standardise(each.similarity)
            for impostors, each in zip(self.impostors, compared, strict=True)
        ]
        # Without an embedding, the as-enrolled space takes its place.
        embedded = 2 if len(compared) > 2 else 0
        size = (weights[..., None, :] @ blocks[..., self.bones]).sum(axis=-1, keepdims=True)
        mismatch = np.abs(np.log((size + 1e-6) / self._sizes))
        tolerance = _SIZE_TOLERANCE * (1 + 1 / np.asarray(seconds)[..., None, None])
        penalties = [
            np.maximum(mismatch - times * tolerance, 0) / _SIZE_PER_DEVIATION for times in (1, 2)
        ]
        lead = np.minimum(normed[embedded] - normed[0], _MOST_EMBEDDED_LEAD)
        spans = np.multiply.outer(seconds, [1, *[1 / BLOCKS] * BLOCKS] if each_block else [1])
        spans = np.clip(spans, _BRIEFEST_SECONDS, self.seconds)
        return Cues(
            normed[0] - penalties[0],
            normed[1] - penalties[1],
            lead * self.impostors[embedded].measured_share,
            np.maximum(compared[0].distance - compared[1].distance, 0),
            np.log(self.seconds / spans)[..., None],
            self.scarcity,
            np.stack(
                [compared[view].similarity - self.handicaps[view] for view in (0, 1, embedded)],
                axis=-1,
            ),
        )

    def _cues_of(self, signature: Arrays, *, each_block: bool) -> Cues:
        """Of one signature, or of several that are stacked."""
        blocks = signature["mean"][..., None, :] + signature["blocks"]
        return self.cues(blocks, signature["weights"], signature["seconds"], each_block=each_block)

    def _log_ratios(self, cues: Cues) -> Floats:
        log_ratios = self.calibration.log_ratios(cues)
        # Capped below 0 in a way that keeps the order: a stranger may fit just as well.
        return log_ratios if self.knows_impostors else -np.logaddexp(0, -log_ratios)

    @cached_property
    def _sizes(self) -> Floats:
        return np.asarray(self.templates[:, self.bones].sum(axis=1) + 1e-6)

    @cached_property
    def _templates(self) -> list[Templates]:
        return [Templates(space) for space in self.spaces]


def _best_rival(walks: Floats, templates: Floats, own: Integers) -> Floats:
    """Each walk's highest dot product with a template other than its `own`."""
    best = []
    for start in range(0, len(walks), _WALKS_PER_PRODUCT):
        some = slice(start, start + _WALKS_PER_PRODUCT)
        products = walks[some] @ templates.T
        np.put_along_axis(products, own[some, None], -np.inf, axis=1)
        best.append(products.max(axis=1))
    return np.concatenate(best)


def _evidence(log_ratios: Floats, cues: Cues, seconds: float) -> Evidence:
    obstacle = ""
    if round(seconds, 2) < SHORTEST_SECONDS:
        obstacle = f"the body was seen for {seconds:.2f} s; naming needs {SHORTEST_SECONDS:g} s"
    source = "the body and its movement fit"
    return Evidence(log_ratios[0], cues.as_enrolled[0], source, obstacle, 1 / cues.scarcity)
