"""Gathers single joints into bodies, and bodies into frames. No bridge marks a frame's end."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from stature.sensors.frames import Body, Frame
from stature.sensors.osc.dialects import KINECTV2_OSC, Dialect
from stature.sensors.osc.packets import EndOfBody, JointPacket, parse_datagram
from stature.sensors.source import Drop

MOST_IN_A_FRAME = 6
MOST_BEING_ASSEMBLED = 24

_SAME_FRAME = 0.025
"""Seconds. The bodies of one frame come closer together than this, and frames farther apart."""
_QUIET = 0.05
"""Seconds after which a frame gets no more bodies."""
_SILENT = 0.3
"""Seconds after which a body is forgotten, and between idle frames."""
_CLOCK_JUMP = 1.0
"""Seconds. A stamp this far off is from a restarted bridge, not from a late packet."""
_TICK = 1e-4


@dataclass
class _Draft:
    """The joints of one body that have come so far in its present frame."""

    dialect: Dialect
    began: float = 0.0
    heard: float = 0.0
    stamp: float = -math.inf
    joints: dict[int, tuple[float, float, float, int]] = field(default_factory=dict)
    overdue: frozenset[int] = frozenset()
    """The joints that its last frame ended without."""


class Assembler:
    """Turns datagrams into frames. It keeps no clock: `now` is seconds on any steady one."""

    def __init__(self, dropped: Counter[Drop]) -> None:
        self._dropped = dropped
        self._drafts: dict[str, _Draft] = {}
        self._layout = KINECTV2_OSC.layout
        self._bodies: dict[str, Body] = {}
        self._time = -math.inf
        self._last_time = -math.inf
        self._last_active = -math.inf
        self._stamp_offset = math.inf
        self._done: list[Frame] = []

    def add(self, datagram: bytes, now: float) -> None:
        for packet in parse_datagram(datagram):
            if isinstance(packet, JointPacket):
                self._add_joint(packet, now)
            elif isinstance(packet, EndOfBody):
                if draft := self._drafts.get(packet.body):
                    self._abandon(draft, Drop.PARTIAL)
            elif packet is not None:
                self._dropped[packet] += 1

    def collect(self, now: float) -> list[Frame]:
        """The frames finished since the last call. Call it often, also while nothing arrives."""
        if self._bodies and now - self._last_active > _QUIET:
            self._finish_frame()
        elif now - self._last_active > _SILENT:
            self._time, self._last_active, self._stamp_offset = now, now, math.inf
            self._finish_frame()
        while self._drafts and now - next(iter(self._drafts.values())).heard > _SILENT:
            self._forget_stalest(Drop.PARTIAL)
        done, self._done = self._done, []
        return done

    def _add_joint(self, packet: JointPacket, now: float) -> None:
        dialect, body, column, values, stamp = packet
        # Taking it out and putting it back keeps the stalest draft first.
        draft = self._drafts.pop(body, None)
        if draft is None or draft.dialect is not dialect:
            draft = _Draft(dialect)
            if len(self._drafts) == MOST_BEING_ASSEMBLED:
                self._forget_stalest(Drop.TOO_MANY_BODIES)
        self._drafts[body] = draft
        draft.heard = now

        if _is_late(packet, draft):
            self._dropped[Drop.OUT_OF_ORDER] += 1
            return
        if column in draft.joints if stamp is None else stamp != draft.stamp:
            self._abandon(draft, Drop.PARTIAL)
        if not draft.joints:
            draft.began, draft.overdue = now, frozenset()
        if stamp is not None:
            draft.stamp = stamp
        draft.joints[column] = values
        if len(draft.joints) == len(dialect.columns):
            self._finish_body(body, draft, now)

    def _finish_body(self, body: str, draft: _Draft, now: float) -> None:
        layout, time = draft.dialect.layout, self._time_of(draft)
        values = np.zeros((len(layout.joints), 4), np.float32)
        values[list(draft.joints)] = list(draft.joints.values())
        draft.joints.clear()

        if self._bodies and (
            body in self._bodies or layout is not self._layout or time - self._time > _SAME_FRAME
        ):
            self._finish_frame()
        if not self._bodies:
            self._layout, self._time = layout, time
        self._last_active = now
        if len(self._bodies) == MOST_IN_A_FRAME:
            self._dropped[Drop.TOO_MANY_BODIES] += 1
        else:
            self._bodies[body] = Body(body, values[:, :3].copy(), values[:, 3].astype(np.uint8))

    def _time_of(self, draft: _Draft) -> float:
        """When the body arrived; by the bridge's clock, which does not jitter, if it has one."""
        if math.isinf(draft.stamp):
            return draft.began
        if abs(draft.stamp + self._stamp_offset - draft.began) > _CLOCK_JUMP:
            self._stamp_offset = draft.began - draft.stamp
            return draft.began
        return draft.stamp + self._stamp_offset

    def _finish_frame(self) -> None:
        self._last_time = max(self._time, self._last_time + _TICK)
        bodies, self._bodies = tuple(self._bodies.values()), {}
        self._done.append(Frame(self._last_time, self._layout, bodies, idle=not bodies))

    def _abandon(self, draft: _Draft, cause: Drop) -> None:
        if draft.joints:
            self._dropped[cause] += 1
            # The first joint is never overdue: when it comes, it opens the next frame.
            _, *later = draft.dialect.columns.values()
            draft.overdue = frozenset(later).difference(draft.joints)
            draft.joints.clear()

    def _forget_stalest(self, cause: Drop) -> None:
        self._abandon(self._drafts.pop(next(iter(self._drafts))), cause)


def _is_late(packet: JointPacket, draft: _Draft) -> bool:
    """Whether the packet repeats a joint, or belongs to a frame that its body has left behind."""
    if packet.stamp is None:
        return packet.column in draft.overdue
    if packet.stamp == draft.stamp:
        return not draft.joints or packet.column in draft.joints
    return 0 < draft.stamp - packet.stamp < _CLOCK_JUMP
