"""What makes one simulated person differ from the next."""

from dataclasses import dataclass, fields, replace
from typing import Self, TypeVar

import numpy as np


@dataclass(frozen=True)
class Limbs:
    """One side's lengths in metres. `shoulder` and `hip` are measured from the midline."""

    shoulder: float
    upper_arm: float
    forearm: float
    hand: float
    hip: float
    thigh: float
    shank: float
    foot: float


@dataclass(frozen=True)
class Trunk:
    """Lengths in metres up the midline, and how far the shoulders hang below its top."""

    lower_spine: float
    upper_spine: float
    neck: float
    shoulder_drop: float


@dataclass(frozen=True)
class Physique:
    height: float
    trunk: Trunk
    left: Limbs
    right: Limbs

    @classmethod
    def draw(cls, rng: np.random.Generator, height: float) -> Self:
        trunk = _vary(_TRUNK_SHARES, rng, 0.06, height)
        limbs = _vary(_LIMB_SHARES, rng, 0.05, height)
        return cls(height, trunk, _vary(limbs, rng, 0.012), _vary(limbs, rng, 0.012))

    def as_tracked(self, rng: np.random.Generator) -> Self:
        """A tracker settles on slightly different lengths each time it finds a person."""
        return replace(
            self,
            trunk=_vary(self.trunk, rng, 0.006),
            left=_vary(self.left, rng, 0.006),
            right=_vary(self.right, rng, 0.006),
        )


@dataclass(frozen=True)
class Gait:
    """How a person walks. Angles are in radians; lengths are shares of the leg's length."""

    strides_per_second: float
    stride: float
    stance_width: float
    foot_lift: float
    toe_out: float
    left_arm_swing: float
    right_arm_swing: float
    elbow_bend: float
    arm_spread: float
    lean: float
    twist: float
    sway: float
    right_step_phase: float
    """When the right heel lands, as a share of the stride; 0.5 is an even gait."""

    @classmethod
    def draw(cls, rng: np.random.Generator, height: float) -> "Gait":
        return replace(
            _vary(_USUAL_GAIT, rng, 0.2),
            # Legs swing like pendulums, so shorter people step faster.
            strides_per_second=_USUAL_GAIT.strides_per_second
            * rng.normal(1, 0.06)
            * np.sqrt(1.7 / height),
            stride=_USUAL_GAIT.stride * rng.uniform(0.9, 1.07),
            right_step_phase=rng.normal(0.5, 0.01),
        )

    def on_the_day(self, rng: np.random.Generator) -> "Gait":
        return _vary(self, rng, 0.02)


Traits = TypeVar("Traits", Limbs, Trunk, Gait)

# An average adult; lengths are shares of the height.
_TRUNK_SHARES = Trunk(lower_spine=0.15, upper_spine=0.145, neck=0.12, shoulder_drop=0.02)
_LIMB_SHARES = Limbs(
    shoulder=0.105,
    upper_arm=0.168,
    forearm=0.145,
    hand=0.048,
    hip=0.05,
    thigh=0.238,
    shank=0.236,
    foot=0.078,
)
_USUAL_GAIT = Gait(
    strides_per_second=0.88,
    stride=1.45,
    stance_width=0.085,
    foot_lift=0.05,
    toe_out=0.12,
    left_arm_swing=0.3,
    right_arm_swing=0.3,
    elbow_bend=0.3,
    arm_spread=0.1,
    lean=0.05,
    twist=0.08,
    sway=0.025,
    right_step_phase=0.5,
)


def _vary(traits: Traits, rng: np.random.Generator, spread: float, scale: float = 1.0) -> Traits:
    """Every field times `scale` and a random factor near 1."""
    factors = np.exp(rng.normal(0, spread, len(fields(traits))))
    values = vars(traits).values()
    return type(traits)(*(scale * value * f for value, f in zip(values, factors, strict=True)))
