"""Work that runs off the window's thread, with progress and cancellation."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from stature.errors import StatureError
from stature.log import explain_error
from stature.progress import Cancelled, Progress, Step, surrounded_by

T = TypeVar("T")

_REPORT_SECONDS = 0.05


def _ignore(*_: object) -> None:
    pass


@dataclass(eq=False)
class Job(Generic[T]):
    """A plain function, and what to do about it on the window's thread.

    Attributes:
        done: Takes the result.
        title: Shown in the status bar with a way to cancel. Quick look-ups have none.
        slot: A newer job with the same slot cancels this one, whose result then never lands.
        in_order: Runs after the earlier jobs that are so marked, as quick edits must.
        failed: Takes the error, which otherwise gets a dialog.
        ended: Called last, however the job ended.
    """

    work: Callable[[Progress], T]
    done: Callable[[T], object] = _ignore
    title: str = ""
    slot: Hashable = None
    in_order: bool = False
    progressed: Callable[[Step], object] = _ignore
    failed: Callable[[StatureError], object] | None = None
    ended: Callable[[], object] = _ignore
    step: Step | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)
    abandoned: bool = False

    def cancel(self) -> None:
        """Ask the work to stop at its next report. If it finishes first, its result lands."""
        self.cancelled.set()

    def abandon(self) -> None:
        self.abandoned = True
        self.cancel()


class Jobs(QObject):
    changed = Signal()
    """A titled job started, progressed or ended."""
    failed = Signal(str)
    _stepped = Signal(object, object)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Job[Any]] = []
        self._pool = ThreadPoolExecutor(8, "job")
        self._queue = ThreadPoolExecutor(1, "edit")
        self._closed = False
        self._stepped.connect(self._on_step, Qt.ConnectionType.QueuedConnection)
        self._finished.connect(self._on_finish, Qt.ConnectionType.QueuedConnection)

    def start(self, job: Job[T]) -> Job[T]:
        if self._closed:
            return job
        self.abandon(job.slot)
        self.running.append(job)
        future = (self._queue if job.in_order else self._pool).submit(self._run, job)
        future.add_done_callback(lambda _: self._finished.emit(job, future))
        if job.title:
            self.changed.emit()
        return job

    def abandon(self, slot: Hashable) -> None:
        for job in self.running:
            if slot is not None and job.slot == slot:
                job.abandon()

    def close(self) -> None:
        """Stop everything, and wait until it has stopped."""
        self._closed = True
        for job in self.running:
            job.abandon()
        self._pool.shutdown()
        self._queue.shutdown()

    def _run(self, job: Job[T]) -> T:
        with surrounded_by(progress := self._reporter(job)):
            return job.work(progress)

    def _reporter(self, job: Job[Any]) -> Progress:
        last = 0.0

        def report(step: Step) -> None:
            nonlocal last
            if job.cancelled.is_set():
                raise Cancelled
            # Steps with metrics are points on a curve, so none of them may be skipped.
            if step.metrics or time.monotonic() - last > _REPORT_SECONDS:
                last = time.monotonic()
                self._stepped.emit(job, step)

        return report

    def _on_step(self, job: Job[Any], step: Step) -> None:
        if not job.abandoned:
            job.step = step
            job.progressed(step)
            if job.title:
                self.changed.emit()

    def _on_finish(self, job: Job[T], future: Future[T]) -> None:
        self.running.remove(job)
        if job.title:
            self.changed.emit()
        if job.abandoned:
            return
        try:
            self._land(job, future)
        except StatureError as error:
            self.failed.emit(str(error))
        finally:
            job.ended()

    def _land(self, job: Job[T], future: Future[T]) -> None:
        error = future.exception()
        if error is None:
            job.done(future.result())
        elif job.failed and isinstance(error, StatureError):
            job.failed(error)
        elif not isinstance(error, Cancelled):
            self.failed.emit(explain_error(error))
