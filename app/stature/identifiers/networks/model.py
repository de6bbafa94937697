"""A trained network, as plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stature.arrays import Floats
from stature.errors import InsufficientDataError
from stature.features import Sample
from stature.features.dense import Layer
from stature.features.measures import BODY_MEASURES
from stature.identifiers.protocol import Model, Scores
from stature.identifiers.scaling import Scaler
from stature.identifiers.softmax import softmax


def _elu(values: Floats, alpha: float = 1.0) -> Floats:
    return np.asarray(np.maximum(values, 0) + alpha * np.expm1(np.minimum(values, 0)))


ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda values: np.maximum(values, 0),
    "sigmoid": lambda values: (1 + np.tanh(values / 2)) / 2,
    "softmax": softmax,
    "softplus": lambda values: np.logaddexp(values, 0),
    "softsign": lambda values: values / (1 + np.abs(values)),
    "tanh": np.tanh,
    "selu": lambda values: 1.05070098 * _elu(values, 1.67326324),
    "elu": _elu,
    "exponential": np.exp,
}
"""The nine of the paper's Table 8, by their names in Keras."""


@dataclass(frozen=True, eq=False)
class NetworkModel(Model):
    scaler: Scaler
    layers: tuple[Layer, ...]
    activation: str

    def score(self, sample: Sample) -> Scores:
        """The network's softmax."""
        values = self.scaler(sample[BODY_MEASURES]["values"])
        *hidden, output = self.layers
        with np.errstate(over="ignore", invalid="ignore"):
            for layer in hidden:
                values = ACTIVATIONS[self.activation](layer(values))
            logits = output(values)
        if not np.isfinite(logits).all():
            raise InsufficientDataError("the network's output overflowed on this body")
        # In single precision the unlikely people would all tie at zero.
        return Scores(self.people, softmax(logits.astype(float)))
