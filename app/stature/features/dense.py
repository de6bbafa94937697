"""One layer of a trained network, in NumPy."""

from dataclasses import dataclass

from stature.arrays import Floats


@dataclass(frozen=True, eq=False)
class Layer:
    """A dense layer; shapes (inputs, units) and (units,)."""

    weights: Floats
    bias: Floats

    def __call__(self, values: Floats) -> Floats:
        outputs: Floats = values.astype(self.weights.dtype, copy=False) @ self.weights
        outputs += self.bias
        return outputs
