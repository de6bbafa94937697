"""The networks of Kwon and Lee (2020): trained with TensorFlow, scored with NumPy."""

from stature.identifiers.networks.methods import DeepNetwork, Perceptron

__all__ = ["DeepNetwork", "Perceptron"]
