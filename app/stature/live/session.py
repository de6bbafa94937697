"""A source, a room and a gallery, running together."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from stature.gallery import (
    GalleryStore,
    Identification,
    Person,
    load_preferences,
    log_result,
    reason_sentence,
)
from stature.identifiers import Decision
from stature.live.matchers import MatcherSupply
from stature.live.room import EndedVisit, LabelChange, Room
from stature.live.take import Take
from stature.live.visit import NearMiss, Visit
from stature.sensors import Body, Source, Supervisor
from stature.skeleton import Layout
from stature.words import sentence

_SHOWN_FOR_SECONDS = 0.2


@dataclass(frozen=True, eq=False)
class Sighting:
    """One visit at one moment, which is safe to hand to another thread."""

    track: int
    layout: Layout
    body: Body
    seconds: float
    decision: Decision
    person: Person | None
    latest: Identification | None
    near_miss: NearMiss | None
    obstacle: str
    history: Sequence[tuple[float, float]]

    @property
    def headline(self) -> str:
        if self.person:
            is_closed_set = self.latest and self.latest.is_closed_set
            return f"{self.person.label} (closed set)" if is_closed_set else self.person.label
        if self.decision is Decision.UNKNOWN:
            return "Not sure which" if self.latest and self.latest.rival else "Unknown"
        return "Cannot tell" if self.obstacle else "Looking…"

    @property
    def explanation(self) -> str:
        if self.person:
            if self.latest and self.latest.is_closed_set:
                return reason_sentence(self.latest)
            shares = self.latest.candidates[0].evidence if self.latest else {}
            if shares.get("face"):
                return f"The face gives {shares['face']:.0%} and the body {shares['body']:.0%}."
            return "Named for as long as the body goes on fitting."
        if self.decision is Decision.UNKNOWN and self.latest and not self.latest.person:
            return reason_sentence(self.latest)
        return sentence(self.obstacle or "gathering evidence")

    @classmethod
    def of(cls, visit: Visit) -> "Sighting":
        track = visit.track
        return cls(
            track.id,
            track.footage.layout,
            track.body,
            track.seconds,
            visit.decision,
            visit.person,
            visit.latest,
            visit.near_miss,
            visit.obstacle,
            tuple(visit.history),
        )


class LiveSession:
    """`run` works on one thread. Others may read `sightings`, set `take`, and call the rest.

    Args:
        matchers: The session closes it.
        changed: Called on `run`'s thread with each change of label.
    """

    def __init__(
        self,
        gallery: GalleryStore,
        source: Source,
        matchers: MatcherSupply,
        changed: Callable[[LabelChange], object] = lambda _: None,
    ) -> None:
        self.source = Supervisor(source)
        self.matchers = matchers
        self.sightings: tuple[Sighting, ...] = ()
        """Everyone in view, replaced as a whole with each frame."""
        self.take: Take | None = None
        self.log_error: BaseException | None = None
        """Why the last visit could not be logged, if it could not."""
        self._gallery = gallery
        self._room = Room(matchers, changed, self._log_later)
        self._writer = ThreadPoolExecutor(1, "visits")
        self._fresh_start = threading.Event()

    def run(self) -> None:
        """Until the source ends or `stop` is called. Every visit is logged before it returns."""
        try:
            for frame in self.source.frames():
                if self._fresh_start.is_set():
                    self._fresh_start.clear()
                    self._room.clear()
                self._room.observe(frame)
                seen = [
                    each
                    for each in self._room.visits
                    if frame.time - each.track.last_seen <= _SHOWN_FOR_SECONDS
                ]
                if take := self.take:
                    take.observe(frame.time, [visit.track for visit in seen])
                self.sightings = tuple(map(Sighting.of, seen))
        finally:
            self.sightings = ()
            self.source.close()
            self._room.clear()
            self._writer.shutdown()
            self.matchers.close()

    def stop(self) -> None:
        self.source.close()
        self.matchers.cancel()

    def start_afresh(self) -> None:
        """Forget the evidence so far, so that what follows is judged on new frames alone."""
        self._fresh_start.set()

    def _log_later(self, visit: EndedVisit) -> None:
        self._writer.submit(self._log, visit).add_done_callback(self._note_outcome)

    def _log(self, visit: EndedVisit) -> None:
        found = visit.identification
        is_known = found.person and not found.is_closed_set
        keeps_clip = is_known or load_preferences(self._gallery).keep_unknown_visits
        log_result(
            self._gallery, found, visit.clip if keeps_clip else None, self.source.title, live=True
        )

    def _note_outcome(self, logging: Future[None]) -> None:
        self.log_error = logging.exception()
