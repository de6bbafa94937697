"""What a network is made of, and how it is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    """Blocks of a dense layer, batch normalisation, activation and dropout; then a softmax."""

    layers: int
    width: int
    activation: str
    dropout: float


@dataclass(frozen=True)
class TrainingSchedule:
    """How Adam trains a network.

    Attributes:
        decays: Whether the learning rate falls along a cosine to zero.
        momentum: Of the running statistics of batch normalisation.
        rows_per_walk: The length of training. It is the same for every augmentation, so that they
            compare at equal cost; 256 is one epoch over the exchanges.
        least_updates: The fewest updates, however small the gallery.
    """

    standardise: bool
    batch: int
    learning_rate: float
    decays: bool
    momentum: float
    rows_per_walk: int
    least_updates: int
