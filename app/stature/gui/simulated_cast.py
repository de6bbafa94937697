"""Directing the simulator's people, as a presenter would direct real ones."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

import stature.sensors as sensors
from stature.gui.live_link import LiveLink
from stature.sensors import SourceSpec

if TYPE_CHECKING:  # the window starts without the simulator
    from stature.skeleton.simulation import Walker

SIMULATOR = SourceSpec("simulator")


class SimulatedCast:
    def __init__(self, live: LiveLink) -> None:
        self._live = live
        self._recorded: list[Walker] = []
        self._first_in: list[Walker] = []
        live.starting.connect(self._send_first_in)

    @property
    def simulator(self) -> sensors.Simulator | None:
        """The source, if it is the whole simulated room."""
        source = self._live.session and self._live.session.source.source
        return source if source and isinstance(source, sensors.Simulator) else None

    def send_in_stranger(self) -> None:
        if self.simulator:
            self.simulator.send_in(self._stranger)

    def hold(self, track: int | None, *, again: bool = False) -> bool:
        """Have a person stay and walk alone. False if the source is not the simulated room.

        Args:
            track: Without one in view, it is a stranger.
            again: It is whoever was held last.
        """
        if self.simulator is None:
            return False
        if not (again and self._recorded):
            body = next((each.body for each in self._live.sightings if each.track == track), None)
            self._recorded.append(self.simulator.walker_of(body.id) if body else self._stranger)
        self._live.start(SourceSpec(SIMULATOR.kind, str(self._recorded[-1].number)))
        return True

    def release(self) -> None:
        """Let everyone back in, and first the one who was held."""
        spec = self._live.spec
        if self._live.session and spec and spec.kind == SIMULATOR.kind and spec.argument:
            self._first_in = self._recorded[-1:]
            self._live.start(SIMULATOR)

    def _send_first_in(self) -> None:
        if self.simulator and self._first_in:
            self.simulator.send_in(self._first_in.pop())

    @property
    def _stranger(self) -> Walker:
        """Someone who has never been recorded."""
        from stature.skeleton.simulation import Walker

        walkers = map(Walker.numbered, count(sensors.DEMO_STRANGER))
        return next(walker for walker in walkers if walker not in self._recorded)
