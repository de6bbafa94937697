"""The softmax function. SciPy has one too, but importing it would slow every identification."""

import numpy as np

from stature.arrays import Floats


def softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
