"""The window's one live session, which the Identify and Enrol pages share."""

import threading

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from stature.errors import StatureError
from stature.gallery import GalleryStore, remembered_options
from stature.live.matchers import MatcherSupply
from stature.live.session import LiveSession, Sighting
from stature.live.take import Take
from stature.log import explain_error
from stature.sensors import Simulator, SourceOptions, SourceSpec, SourceState
from stature.words import count_of

SIMULATOR = SourceSpec("simulator")

_TICK_MILLISECONDS = 8
_STATUS_MILLISECONDS = 250
_TONES = {
    SourceState.RUNNING: "good",
    SourceState.STALLED: "caution",
    SourceState.RECONNECTING: "caution",
    SourceState.FAILED: "bad",
}


class LiveLink(QObject):
    """Takes only the newest state from the session's thread, so a slow paint queues nothing."""

    ticked = Signal()
    """`sightings` is new."""
    status_changed = Signal()
    _ended = Signal(object, str)

    def __init__(self, gallery: GalleryStore, parent: QObject) -> None:
        super().__init__(parent)
        self.spec: SourceSpec | None = None
        self.session: LiveSession | None = None
        self.sightings: tuple[Sighting, ...] = ()
        self.failure = ""
        self.has_faces = False
        self._gallery = gallery
        self._method: str | None = None
        self._closed_set = False
        self._take: Take | None = None
        self._threads: list[threading.Thread] = []
        self._tick = QTimer(self, interval=_TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._tick.timeout.connect(self._pull)
        self._status = QTimer(self, interval=_STATUS_MILLISECONDS)
        self._status.timeout.connect(self.status_changed)
        self._ended.connect(self._on_end, Qt.ConnectionType.QueuedConnection)

    def start(self, spec: SourceSpec, *, faces: bool = False) -> None:
        self.stop()
        self.spec, self.has_faces = spec, faces
        try:
            reading = remembered_options(self._gallery)
            source = spec.open(SourceOptions(faces, loop=True, reading=reading))
        except StatureError as error:
            self.failure = str(error)
        else:
            self.session = LiveSession(
                self._gallery,
                source,
                MatcherSupply(self._gallery, self._method, closed_set=self._closed_set),
            )
            self.session.take = self._take
            before = [thread for thread in self._threads if thread.is_alive()]
            thread = threading.Thread(target=self._run, args=(self.session, before), name="live")
            self._threads = [*before, thread]
            thread.start()
            self._tick.start()
            self._status.start()
        self.status_changed.emit()

    def stop(self) -> None:
        if self.session:
            self.session.stop()
        self.session, self.failure = None, ""
        self._tick.stop()
        self._status.stop()
        self._pull()
        self.status_changed.emit()

    def record(self, take: Take | None) -> None:
        """Feed this take, also after the source is restarted; None stops."""
        self._take = take
        if self.session:
            self.session.take = take

    def hold_simulated(self, track: int | None) -> bool:
        """Have a simulated person stay and walk alone, as a real one would be asked to.

        Without a track in view, that is the stranger. False if the source is not the simulator.
        """
        simulator = self.session and self.session.source.source
        if not isinstance(simulator, Simulator):
            return False
        body = next((each.body for each in self.sightings if each.track == track), None)
        walker = simulator.walker_of(body.id) if body else simulator.strangers[0]
        self.start(SourceSpec(SIMULATOR.kind, str(walker.number)))
        return True

    def release_simulated(self) -> None:
        if self.session and self.spec and self.spec.kind == SIMULATOR.kind and self.spec.argument:
            self.start(SIMULATOR)

    def use_method(self, method: str | None) -> None:
        """Identify with this method, or with None, with the gallery's own."""
        self._method = method
        if self.session:
            self.session.matchers.use_method(method)

    def assume_enrolled(self, closed_set: bool) -> None:
        """Names that were given under the other rule go."""
        self._closed_set = closed_set
        if self.session:
            self.session.matchers.closed_set = closed_set
            self.session.start_afresh()

    def follow_gallery(self) -> None:
        if self.session:
            self.session.matchers.refresh()

    def close(self) -> None:
        """Stop, and wait until the last visits are logged."""
        self.stop()
        for thread in self._threads:
            thread.join()

    @property
    def status(self) -> tuple[str, str]:
        """The source's state in a few words, and the tone to show it in."""
        if self.session is None:
            return ("Failed", "bad") if self.failure else ("", "")
        status = self.session.source.status
        words = (
            f"{status.frame_rate:.0f} frames a second"
            if status.state is SourceState.RUNNING
            else status.state.capitalize()
        )
        if status.reconnections:
            words += f", {count_of(status.reconnections, 'reconnection')}"
        if dropped := sum(status.dropped.values()):
            words += f", {dropped:,} dropped"
        return words, _TONES.get(status.state, "")

    @property
    def trouble(self) -> str:
        """Whatever the operator should know or put right."""
        if self.session is None:
            return self.failure
        source, error = self.session.source, self.session.log_error
        skipped = (
            source.skipped
            and f"{count_of(len(source.skipped), 'file')} skipped, such as {source.skipped[0]}"
        )
        unlogged = error and f"Visits are not being logged: {error}"
        if source.status.state is SourceState.CONNECTING and source.source.waiting_advice:
            return source.source.waiting_advice
        return str(source.status.reason or unlogged or self.session.matchers.note or skipped or "")

    def _run(self, session: LiveSession, before: list[threading.Thread]) -> None:
        for thread in before:  # it may still hold the sensor or the port
            thread.join()
        failure = ""
        try:
            session.run()
        except Exception as error:
            failure = explain_error(error)
        self._ended.emit(session, failure)

    def _on_end(self, session: LiveSession, failure: str) -> None:
        if session is self.session:
            self.stop()
            self.failure = failure
            self.status_changed.emit()

    def _pull(self) -> None:
        sightings = self.session.sightings if self.session else ()
        if sightings is not self.sightings:
            self.sightings = sightings
            self.ticked.emit()
