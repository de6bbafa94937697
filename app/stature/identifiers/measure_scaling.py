"""Standardising the 25 body measures, for the methods that read them."""

from dataclasses import replace

import numpy as np

from stature.arrays import Floats
from stature.identifiers.scaling import Scaler

_LEAST_SPREAD_METRES = 0.03


def fit_measure_scaler(measures: Floats, walks: int) -> Scaler:
    """A scaler whose spreads have a floor, which fades as the walks grow in number.

    A few walks can agree on a limb by chance, and its noise would then outweigh all the others.
    """
    scaler = Scaler.fit(measures)
    return replace(scaler, spread=np.maximum(scaler.spread, _LEAST_SPREAD_METRES / np.sqrt(walks)))
