"""Where on the floor a simulated person walks."""

from dataclasses import dataclass

import numpy as np

from stature.arrays import Floats

UP = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True)
class Route:
    """A straight line or a circle on the floor.

    Attributes:
        x, z: The start, in metres.
        heading: Radians; 0 walks away from the sensor and π/2 toward larger x.
        curvature: Radians turned per metre; 0 is straight.
    """

    x: float
    z: float
    heading: float
    curvature: float = 0.0

    @classmethod
    def loop(cls, rng: np.random.Generator) -> "Route":
        """A circle in the sensor's view, entered anywhere and walked in either direction."""
        radius, heading = rng.uniform(1.15, 1.35), rng.uniform(0, 2 * np.pi)
        turn = float(rng.choice([-1, 1]))
        x, z = -turn * radius * np.cos(heading), 3.2 + turn * radius * np.sin(heading)
        return cls(x, z, heading, turn / radius)

    def at(self, metres: Floats) -> tuple[Floats, Floats, Floats]:
        """The point on the floor and the unit vectors ahead and to the left, each (n, 3)."""
        turned = self.curvature * metres
        chord = metres * np.sinc(turned / (2 * np.pi))
        point = [self.x, 0.0, self.z] + chord[:, None] * _direction(self.heading + turned / 2)
        ahead = _direction(self.heading + turned)
        return point, ahead, np.cross(UP, ahead)


def _direction(heading: Floats) -> Floats:
    return np.stack([np.sin(heading), np.zeros_like(heading), np.cos(heading)], axis=1)
