"""Comparing a probe with every template in one space."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stature.arrays import Floats, Integers
from stature.identifiers.signature.space import Space, times

SHORTLIST = 200
"""Blocks are pooled for so many of the nearest people. The others meet the probe's plain mean."""

_LEAST_DISTANCE = 1e-4


class Comparison(NamedTuple):
    """Arrays of shape (..., people).

    Attributes:
        similarity: Along the directions in which people differ; see `Axes.similarity`.
        distance: The log of the squared distance in all directions, over `Space.usual_distance`.
    """

    similarity: Floats
    distance: Floats


class _Products(NamedTuple):
    """Dot products of probes and templates, and each side's squared lengths. They broadcast."""

    between: Floats
    probes: Floats
    templates: Floats

    @property
    def distances(self) -> Floats:
        return np.maximum(self.probes + self.templates - 2 * self.between, _LEAST_DISTANCE)

    def pooled(self, blocks: Floats, shares: Floats) -> "_Products":
        """The Gram matrix gives the lengths without building a pooled vector for every person."""
        between, probes = (
            np.einsum("...bp,...bp->...p", shares, values)[..., None, :]
            for values in (self.between, blocks @ blocks.mT @ shares)
        )
        return _Products(between, probes, self.templates)


@dataclass(frozen=True, eq=False)
class _Points:
    """Templates, shape (people, features), and their squared lengths."""

    rows: Floats

    @cached_property
    def lengths(self) -> Floats:
        return np.asarray(np.vecdot(self.rows, self.rows))

    def products(self, probes: Floats, among: Integers | None = None) -> _Products:
        """For probes of shape (..., rows, features); with everyone, or `among` (..., some)."""
        own = np.vecdot(probes, probes)[..., None]
        if among is None:
            return _Products(times(probes, self.rows.T), own, self.lengths)
        return _Products(probes @ self.rows[among].mT, own, self.lengths[among][..., None, :])


class Templates:
    """A space's templates, with their projections and lengths at hand for scoring."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._whole = _Points(space.templates)
        self._projected = _Points(space.projected)

    @property
    def lengths(self) -> Floats:
        """The projected templates' squared lengths, shape (people,)."""
        return self._projected.lengths

    def window_similarity(self, spreads: Floats) -> Floats:
        """How similar a second of each person's enrolled walks is to their template; (people,)."""
        return self.space.axes.similarity(self.lengths, self.lengths + spreads, self.lengths)

    def compare(self, blocks: Floats, weights: Floats, *, each_block: bool = False) -> Comparison:
        """Compare a probe as a whole, in row 0, and then, if asked, each of its blocks.

        Args:
            blocks: Signatures, shape (..., blocks, features).
            weights: Shape (..., blocks).

        Returns:
            Arrays of shape (..., rows, people).
        """
        whitened = self.space.whiten(blocks)
        if len(self.lengths) <= SHORTLIST:
            whole = self._pooled(whitened, weights)
        else:
            whole = self._plain(weights[..., None, :] @ whitened)
            nearest = np.argpartition(whole.similarity, -SHORTLIST)[..., -SHORTLIST:]
            closer_look = self._pooled(whitened, weights, nearest[..., 0, :])
            for everyone, some in zip(whole, closer_look, strict=True):
                np.put_along_axis(everyone, nearest, some, axis=-1)
        if not each_block:
            return whole
        pairs = zip(whole, self._plain(whitened), strict=True)
        return Comparison(*(np.concatenate(pair, axis=-2) for pair in pairs))

    def _plain(self, whitened: Floats) -> Comparison:
        projected = times(whitened, self.space.axes.projection)
        return self._comparison(self._projected.products(projected), self._whole.products(whitened))

    def _pooled(self, blocks: Floats, weights: Floats, among: Integers | None = None) -> Comparison:
        """For each person, with weights that fall with the blocks' distance from their template.

        That is how heavy-tailed (Student-t) noise would weigh them. So a wave or a badly tracked
        turn costs little, and whatever was done as at enrolment counts most.
        """
        projected = times(blocks, self.space.axes.projection)
        along_axes = self._projected.products(projected, among)
        shares = weights[..., None] / along_axes.distances**2
        shares /= shares.sum(axis=-2, keepdims=True)
        return self._comparison(
            along_axes.pooled(projected, shares),
            self._whole.products(blocks, among).pooled(blocks, shares),
        )

    def _comparison(self, along_axes: _Products, in_full: _Products) -> Comparison:
        distance = np.log(in_full.distances / self.space.usual_distance)
        return Comparison(self.space.axes.similarity(*along_axes), distance)
