"""The record of a grid search over the settings that were left at "auto"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from stature.arrays import Floats

Choice = int | float | str


@dataclass(frozen=True, eq=False)
class SearchAxis:
    setting: str
    values: NDArray[Any]


@dataclass(frozen=True, eq=False)
class SearchGrid:
    """How each combination of settings did in cross-validation inside the training side.

    Attributes:
        axes: The settings that had several values to try, in the order that settles ties.
        hits: The held-out walks that were ranked rightly, with a dimension for each axis.
        tested: How many walks were held out; 0 if nobody had a second one.
    """

    axes: tuple[SearchAxis, ...]
    hits: Floats
    tested: int

    @classmethod
    def of(cls, tried: Mapping[str, Sequence[Any]], hits: Sequence[int], tested: int) -> Self:
        """`hits` are in the order of `itertools.product` over the values tried."""
        axes = [SearchAxis(name, np.array(each)) for name, each in tried.items() if len(each) > 1]
        shape = [len(axis.values) for axis in axes]
        return cls(tuple(axes), np.array(hits, float).reshape(shape), tested)

    @property
    def best(self) -> dict[str, Choice]:
        """The first combination with the most hits."""
        places = np.unravel_index(self.hits.argmax(), self.hits.shape)
        return {
            axis.setting: axis.values[place].item()
            for axis, place in zip(self.axes, places, strict=True)
        }


def show_choice(value: Choice) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def show_choices(chosen: Mapping[str, Choice]) -> str:
    return ", ".join(f"{name}={show_choice(value)}" for name, value in chosen.items())
