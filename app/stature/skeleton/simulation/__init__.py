"""Simulated people, for the demo and the tests. They back no claim about accuracy."""

from stature.skeleton.simulation.routes import Route
from stature.skeleton.simulation.walker import FLOOR_HEIGHT, Walker

__all__ = ["FLOOR_HEIGHT", "Route", "Walker"]
