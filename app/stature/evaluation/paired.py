"""Whether one method ranks better than another on the same walks."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stature.evaluation.results import Result

_DRAWS = 10_000


@dataclass(frozen=True)
class PairedTest:
    """People are the units, because one person's walks tend to fail together.

    Attributes:
        difference: The first method's rank-1 less the second's.
        interval: 95%, by a Bayesian bootstrap of people.
        p: Two-sided, by a permutation test that exchanges the two methods within each person.
    """

    first: str
    second: str
    difference: float
    interval: tuple[float, float]
    p: float

    @classmethod
    def of(cls, first: Result, second: Result) -> Self:
        pairs = zip(first.trials, second.trials, strict=True)
        leads = [(one.rank == 1) - (other.rank == 1) for one, other in pairs]
        _, owners, walks = np.unique(
            [trial.person for trial in first.trials], return_inverse=True, return_counts=True
        )
        # People with the same lead and number of walks are drawn together, which is far quicker.
        kinds, counts = np.unique(
            np.column_stack([np.bincount(owners, leads), walks]), axis=0, return_counts=True
        )
        random = np.random.default_rng(0)
        lead, tested = (random.gamma(counts, size=(_DRAWS, len(kinds))) @ kinds).T
        low, high = np.quantile(lead / tested, [0.025, 0.975]).tolist()
        signs = 2 * random.binomial(counts, 0.5, (_DRAWS, len(kinds))) - counts
        as_large = np.count_nonzero(np.abs(signs @ kinds[:, 0]) >= abs(sum(leads)))
        p = (1 + int(as_large)) / (1 + _DRAWS)
        return cls(first.label, second.label, sum(leads) / len(leads), (low, high), p)

    @property
    def cells(self) -> list[str]:
        low, high = (100 * end for end in self.interval)
        p = "< 0.001" if self.p < 0.001 else f"{self.p:.3f}"
        return [
            self.first,
            self.second,
            f"{100 * self.difference:+.1f}",
            f"{low:+.1f} to {high:+.1f}",
            p,
        ]


PAIRED_HEADINGS = ("Method", "Against", "Rank-1 lead, points", "95% interval", "p")
