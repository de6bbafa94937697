"""How alike a stranger and an enrolled person look by chance, learned without any stranger."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers
from stature.features.signature import WINDOW_SECONDS
from stature.identifiers.decision import Strictness
from stature.identifiers.signature.enrolled import Enrolled, some_of
from stature.identifiers.signature.space import PERFECT_LIKENESS, Space, Whitening, likeness, pool

_FOLDS = 8
_MOST_STAND_INS = 400
_MOST_TEMPLATES = 500
_GLIMPSES = slice(2, None, 4)
"""Which of a walk's windows also stand alone."""
_DRAWN_STRANGERS = 300

_DRAWN_AS_PEOPLE = 2
"""Drawn strangers count as much as this many held-out people."""
_UNDERSTATEMENT = 0.11
_UNDERSTATEMENT_GROWTH = 0.14
_MOST_WALKS_THAT_COUNT = 5
"""Drawn strangers fit the space too well, the more so the more walks have sharpened it."""
_TAIL = 1.15
"""Look-alikes are commoner than a normal curve allows."""
_WIDEST = 2.0
"""Held-out people who exceed the drawn spread so many times are one person enrolled twice."""
_ASSUMED_SPREAD = 0.33
_SHARE_OF_OWN_LIKENESS = 0.6

_SETTLED_SECONDS = 20.0
"""Watching for longer than this no longer changes a signature."""
_GROWTH_WITH_TIME = 0.06


@dataclass(frozen=True, eq=False)
class Strangers:
    """The likeness of a stranger to one enrolled person, as a normal curve.

    Noise makes a glimpse look less like anybody, so the curve depends on the time seen.

    Attributes:
        typical: The median, for one window and for a walk of `seconds`, shape (2,).
        spread: The standard deviation of the upper tail, likewise.
        seconds: The usual length of an enrolled walk.
    """

    typical: Floats
    spread: Floats
    seconds: float

    @classmethod
    def estimate(cls, enrolled: Enrolled, whitening: Whitening, space: Space, drawn: bool) -> Self:
        """Blend what held-out enrolled people score with what drawn strangers score.

        The first are from the user's own sensor and room but may be few; the second are many.

        Args:
            space: Fitted on all the whitened templates.
            drawn: Whether the population is good enough to draw strangers from.
        """
        stand_ins = _StandIns.of(enrolled, whitening)
        people = len(stand_ins.templates)
        # One person held out of two leaves a gallery that is nothing like the real one.
        witnesses = max(people - 2, 0)
        if drawn:
            typical, spread = _fit_curves(stand_ins.drawn(whitening.population, space), people)
            walks_each = min(len(enrolled.classes) / people, _MOST_WALKS_THAT_COUNT)
            spread = spread + _UNDERSTATEMENT * walks_each**_UNDERSTATEMENT_GROWTH
        else:
            # Until held-out people show otherwise, a stranger may fit perfectly.
            typical, spread = np.full(2, PERFECT_LIKENESS), np.full(2, _ASSUMED_SPREAD)
        if witnesses:
            own_typical, own_spread = _fit_curves(stand_ins.held_out(whitening.population), people)
            share = witnesses / (witnesses + _DRAWN_AS_PEOPLE)
            typical = typical + share * (own_typical - typical) if drawn else own_typical
            spread = spread + share * (np.minimum(own_spread, _WIDEST * spread) - spread)
        seconds = np.clip(np.median(enrolled.seconds), WINDOW_SECONDS, _SETTLED_SECONDS)
        return cls(typical, _TAIL * spread, float(seconds))

    def kept_from(self, own: Floats, people: int) -> Self:
        """Widened, if need be, so that the standard threshold is not far below people's own fit.

        Where people fit themselves very well, a higher threshold costs them nothing.

        Args:
            own: The usual likeness of a window and of a walk to their own person, shape (2,).
        """
        threshold = reached_by(1 / Strictness.STANDARD.one_in / people)
        least = (_SHARE_OF_OWN_LIKENESS * own - self.typical) / threshold
        return replace(self, spread=np.maximum(self.spread, least))

    def standardise(self, likenesses: Floats, seconds: float) -> Floats:
        """Standard deviations above a typical stranger who was seen for as long."""
        known = np.log([WINDOW_SECONDS, self.seconds])
        typical = np.interp(np.log(seconds), known, self.typical)
        spread = np.interp(np.log(seconds), known, self.spread)
        longer = max(min(seconds, _SETTLED_SECONDS) / self.seconds, 1)
        return np.asarray((likenesses - typical) / (spread * longer**_GROWTH_WITH_TIME))


def reached_by(share: float) -> float:
    """The standardised likeness to one given person that this share of strangers reach."""
    return -NormalDist().inv_cdf(share)


@dataclass(frozen=True, eq=False)
class _StandIns:
    """Enrolled walks that play strangers, whitened.

    Attributes:
        walks: Shape (walks, 1, axes).
        offsets: How each one's windows differ from it, shape (walks, windows, axes).
    """

    templates: Floats
    walks_each: Integers
    classes: Integers
    walks: Floats
    offsets: Floats

    @classmethod
    def of(cls, enrolled: Enrolled, whitening: Whitening) -> Self:
        chosen = some_of(len(enrolled.studied), _MOST_STAND_INS)
        walks = enrolled.studied[chosen]
        return cls(
            whitening(enrolled.templates),
            enrolled.walks_each,
            enrolled.classes[walks],
            whitening(enrolled.means[walks])[:, None].astype(np.float32),
            enrolled.windows[chosen] @ whitening.basis.astype(np.float32),
        )

    def held_out(self, population: Floats) -> Floats:
        """Their likenesses to other people, in spaces fitted without the walker."""
        folds = np.arange(len(self.templates)) % _FOLDS
        likenesses = []
        for fold in np.unique(folds[self.classes]):
            others, out = self.templates[folds != fold], folds[self.classes] == fold
            space = Space.fit(others, population, self.walks_each)
            likenesses.append(_compare(self.walks[out] + self.offsets[out], others, space))
        return np.concatenate(likenesses)

    def drawn(self, population: Floats, space: Space) -> Floats:
        """The likenesses of people drawn from the population, moving as the enrolled do."""
        draws = np.random.default_rng(0).standard_normal((_DRAWN_STRANGERS, len(population)))
        # The gallery's centre misses the true one by the error of a mean.
        walks = (np.sqrt(1 + 1 / len(self.templates)) * draws @ population).astype(np.float32)
        offsets = self.offsets[np.arange(len(walks)) % len(self.offsets)]
        return _compare(walks[:, None] + offsets, self.templates, space)


def _compare(windows: Floats, templates: Floats, space: Space) -> Floats:
    """A row per walk and template: the likeness of some single windows, then of the whole walk."""
    points = space(windows)
    probes = np.concatenate([points[:, _GLIMPSES], pool(points)[:, None]], axis=1)
    likenesses = likeness(probes, space(templates[:: 1 + len(templates) // _MOST_TEMPLATES]))
    return likenesses.transpose(0, 2, 1).reshape(-1, probes.shape[1])


def _fit_curves(likenesses: Floats, people: int) -> tuple[Floats, Floats]:
    """Windows' and walks' median and spread, measured as far into the tail as the data reach."""
    tail = min(0.1, 2 / people)
    kinds = (likenesses[:, :-1], likenesses[:, -1])
    median, high = np.transpose([np.quantile(each, [0.5, 1 - tail]) for each in kinds])
    return median, (high - median) / reached_by(tail)
