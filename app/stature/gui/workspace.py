"""What all pages share: the open gallery, its job runner, and news of changes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from stature.errors import StatureError
from stature.gallery import (
    Event,
    GalleryStore,
    Overview,
    Topic,
    catch_up,
    change_preferences,
    last_enrolled_id,
    load_overview,
    tidy_up,
)
from stature.gui.jobs import Job, Jobs
from stature.gui.live_link import LiveLink
from stature.gui.presentation import Presentation
from stature.gui.simulated_cast import SimulatedCast
from stature.progress import Progress
from stature.words import count_of

if TYPE_CHECKING:
    from stature.reports.html.document import Report

T = TypeVar("T")

_POLL_MILLISECONDS = 1000
_TIDY_MILLISECONDS = 3_600_000


class Workspace(QObject):
    """One open gallery. In the demo, `samples` is a folder of simulated walks to try."""

    gallery_changed = Signal()
    """People or their recordings changed."""
    models_changed = Signal()
    preferences_changed = Signal()
    results_changed = Signal()
    reviews_changed = Signal()
    event_changed = Signal()
    event_ended = Signal()
    connection_changed = Signal()
    restored = Signal()
    """Another program restored a backup, so nothing can be changed until it is reopened."""
    announced = Signal(str)
    """Something was done that deserves a passing word in the status bar."""
    closing = Signal()
    audience_requested = Signal()
    page_requested = Signal(str)
    enrolment_requested = Signal(int)
    """Enrol the body on this live track, or if it has a name, add its walk."""
    person_requested = Signal(int, object)
    """Show the person with this id, and their recording with this id or None."""

    def __init__(self, gallery: GalleryStore, samples: Path | None = None) -> None:
        super().__init__()
        self.gallery = gallery
        self.samples = samples
        self.is_open = True
        self.trouble: StatureError | None = None
        """Why the last look at the gallery failed, if it did."""
        self.jobs = Jobs(self)
        self.overview = self._announced = load_overview(gallery)
        gallery.held_edition = self.overview.edition
        self._told: set[Path] = set()
        self._recordings_at_first = last_enrolled_id(gallery) if samples else None
        self.gone: set[int] = set()
        """The ids of those who were erased or merged away while the gallery was open."""
        self.live = LiveLink(gallery, lambda: self.overview, self)
        self.cast = SimulatedCast(self.live)
        self.presentation = Presentation(gallery, self.live, self.jobs)
        self.gallery_changed.connect(self.live.follow_gallery)
        self.preferences_changed.connect(self.live.follow_gallery)
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self._poll_if_idle)
        self._poll.start()
        self._tidy = QTimer(self, interval=_TIDY_MILLISECONDS)
        self._tidy.timeout.connect(
            lambda: self.jobs.start(Job(lambda _: tidy_up(gallery), failed=self._note_trouble))
        )
        if gallery.database.may_change:
            self._tidy.start()

    @property
    def has_used_sensor(self) -> bool:
        """Whether pages should open on their live side."""
        return self.live.session is not None or QSettings().contains("source")

    @property
    def has_work_to_lose(self) -> bool:
        """Whether this is the demo, which is thrown away, and something was enrolled in it."""
        first = self._recordings_at_first
        return first is not None and last_enrolled_id(self.gallery) > first

    def edit(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object] = lambda _: None,
        title: str = "",
    ) -> Job[T]:
        """Run work that changes the gallery, and then let the pages catch up."""
        return self.jobs.start(Job(work, done, title, in_order=not title, ended=self.refresh))

    def export(self, work: Callable[[Progress], int], noun: str, path: Path) -> None:
        """Run work that writes so many of `noun` to `path`."""

        def announce(count: int) -> None:
            self.announced.emit(f"Wrote {count_of(count, noun)} to {path}")

        self.jobs.start(Job(work, announce, "Exporting"))

    def save_report(
        self, report: "Report", path: Path, write: Callable[[list[str], Path], None]
    ) -> None:
        """Plots can be painted only on this thread, so paint one on each turn of the event loop."""
        pieces: list[str] = []
        unpainted = report.html()

        def paint_next() -> None:
            if piece := next(unpainted, None):
                pieces.append(piece)
                QTimer.singleShot(0, self, paint_next)
            else:
                saved = partial(self.announced.emit, f"Saved {path}")
                self.jobs.start(Job(lambda _: write(pieces, path), lambda _: saved()))

        self.announced.emit("Drawing the report…")
        paint_next()

    def prefer(self, **changes: Any) -> None:
        self.edit(lambda _: change_preferences(self.gallery, **changes))

    def refresh(self) -> None:
        self.jobs.start(
            Job(
                lambda _: catch_up(self.gallery),
                self._compare,
                slot=self,
                failed=self._note_trouble,
            )
        )

    def close(self) -> None:
        self.is_open = False
        self.closing.emit()
        self.presentation.blockSignals(True)  # pages that are torn down are hidden first
        self.live.close()
        self._poll.stop()
        self._tidy.stop()
        self.jobs.close()
        self.gallery.close()

    def _poll_if_idle(self) -> None:
        if not any(job.slot is self for job in self.jobs.running):
            self.refresh()

    def _follow_event(self, before: Event | None, now: Event | None) -> None:
        if before and (now is None or now.id != before.id):
            if self.live.session:
                self.live.session.start_afresh(logs=False)
            self.presentation.reset()
            self.event_ended.emit()
        if now != before:
            self.event_changed.emit()

    def _note_trouble(self, error: StatureError | None) -> None:
        """A poll that fails is simply made again; the user's own actions report what is wrong."""
        if str(error) != str(self.trouble):
            self.trouble = error
            self.connection_changed.emit()

    def _tell_problems(self) -> None:
        problems = dict(self.gallery.problems)
        if untold := [text for path, text in problems.items() if path not in self._told]:
            self._told.update(problems)
            self.jobs.failed.emit("\n".join(untold))

    def _compare(self, now: Overview) -> None:
        self._tell_problems()
        if now.edition != self.overview.edition:
            self.restored.emit()
            return
        before, self.overview = self.overview, now
        if gone := {each.id for each in before.people} - {each.id for each in now.people}:
            self.gone |= gone
            self.presentation.reset()
        self._follow_event(before.event, now.event)
        # A page that could not load while the gallery was away must load again.
        was_away, is_busy = self.trouble is not None, any(job.title for job in self.jobs.running)
        self._note_trouble(None)
        if is_busy and not gone:  # the pages catch up once, when the long work ends
            return
        announced, self._announced = self._announced, now
        for signal, topic in (
            (self.gallery_changed, Topic.PEOPLE),
            (self.models_changed, Topic.MODELS),
            (self.preferences_changed, Topic.PREFERENCES),
            (self.results_changed, Topic.RESULTS),
            (self.reviews_changed, Topic.REVIEWS),
        ):
            if was_away or now.differs_from(announced, topic):
                signal.emit()
