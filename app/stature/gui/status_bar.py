"""The source, the gallery, the model, and any long work under way."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from stature.formats import READERS
from stature.gallery import (
    GalleryAwayError,
    ModelStatus,
    describe_event,
    describe_model,
    model_statuses,
    overall_state,
)
from stature.gui.jobs import Job
from stature.gui.widgets.controls import Button
from stature.gui.widgets.layouts import panel, row
from stature.gui.widgets.text import ShrinkingLabel, label, tooltip
from stature.gui.workspace import Workspace
from stature.identifiers import METHODS
from stature.plugins import reported_problems
from stature.progress import Progress, Step
from stature.sensors import SOURCES
from stature.words import count_of, sentence, shorten

_NEWS_MILLISECONDS = 8000


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setSizeGripEnabled(False)
        self.news = ShrinkingLabel()
        self.source = label("No source", "muted")
        self.gallery = label(role="muted", tip=str(workspace.gallery.path))
        self.model = label(role="muted")
        self._activity, self._bar = label(), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(150)
        self.cancel_button = Button("Cancel", self._cancel, role="small")
        self._work = panel(row(self._activity, self._bar, self.cancel_button))
        self._work.hide()
        simulated = label("Simulated people", "chip", "Nobody here is real, and nothing is kept.")
        simulated.say(simulated.text() if workspace.samples else "", "caution")
        self.leave_demo_button = Button("Leave the demo", role="small")
        self.leave_demo_button.hide()
        self.running_event = label(
            role="chip", tip="Its visitors are erased when it ends. See the Event menu."
        )
        self.connection = label(role="chip")
        self.plugins = label(role="chip")
        self.plugins.hide()
        line = row(
            simulated,
            self.leave_demo_button,
            self.running_event,
            self.connection,
            self.plugins,
            self._work,
            (self.news, 1),
            self.source,
            self.gallery,
            self.model,
            spacing=18,
            margins=(8, 0, 8, 0),
        )
        line.addStrut(26)
        self.addWidget(panel(line), 1)

        self._fade = QTimer(self, singleShot=True, interval=_NEWS_MILLISECONDS)
        self._fade.timeout.connect(self.news.clear)
        workspace.announced.connect(self._announce)
        workspace.live.status_changed.connect(self._show_source)
        workspace.jobs.changed.connect(self._show_work)
        for signal in (
            workspace.gallery_changed,
            workspace.event_changed,
            workspace.models_changed,
            workspace.preferences_changed,
        ):
            signal.connect(self._show_gallery)
        workspace.connection_changed.connect(self._show_connection)
        self._show_connection()
        self._show_gallery()
        workspace.jobs.start(Job(_plugin_problems, self._show_plugin_problems))

    def _show_plugin_problems(self, problems: list[str]) -> None:
        if problems:
            self.plugins.say(count_of(len(problems), "plug-in problem"), "caution")
            self.plugins.setToolTip(tooltip("\n".join(map(sentence, problems))))

    def _show_connection(self) -> None:
        database, trouble = self._workspace.gallery.database, self._workspace.trouble
        station = database.station and f"Station {shorten(database.station, 18)}"
        if station and not database.may_change:
            station += ", for review only"
        is_away = isinstance(trouble, GalleryAwayError)
        text = "The server is away; reconnecting" if is_away else "The gallery cannot be read"
        self.connection.say(text if trouble else station or "", "bad" if trouble else "")
        self.connection.setToolTip(tooltip(str(trouble or "")))

    def _announce(self, text: str) -> None:
        self.news.setText(text)
        self._fade.start()

    def _show_source(self) -> None:
        live = self._workspace.live
        words, tone = live.status
        title = shorten(live.session.source.title, 44) if live.session else "Source"
        self.source.say(
            f"{title}: {words.lower()}" if words else "No source", "" if tone == "good" else tone
        )

    def _show_gallery(self) -> None:
        gallery, overview = self._workspace.gallery, self._workspace.overview
        people, recordings = (
            count_of(len(overview.people), "person"),
            count_of(overview.recordings, "recording"),
        )
        self.gallery.setText(f"{shorten(gallery.title, 24)}: {people}, {recordings}")
        event = overview.event and replace(overview.event, name=shorten(overview.event.name, 20))
        self.running_event.say(describe_event(event) if event else "", "accent")
        self.model.setVisible(bool(overview.recordings))
        method = overview.preferences.method

        def show_model(statuses: dict[str, list[ModelStatus]]) -> None:
            self.model.setText(f"{method}: {overall_state(statuses[method])}")
            self.model.setToolTip(
                tooltip("\n".join(sentence(describe_model(each)) for each in statuses[method]))
            )

        self._workspace.jobs.start(
            Job(
                lambda _: model_statuses(gallery, [method]),
                show_model,
                slot=self,
                failed=lambda _: None,
            )
        )

    def _shown_job(self) -> Job[object] | None:
        running = reversed(self._workspace.jobs.running)
        return next((job for job in running if job.title and not job.abandoned), None)

    def _show_work(self) -> None:
        job = self._shown_job()
        self._work.setVisible(job is not None)
        if job:
            step = job.step or Step(job.title)
            self._activity.setText("Stopping…" if job.cancelled.is_set() else f"{step.label}…")
            self._bar.setRange(0, step.total)
            self._bar.setValue(step.done)

    def _cancel(self) -> None:
        if job := self._shown_job():
            job.cancel()
            self._show_work()


def _plugin_problems(_: Progress) -> list[str]:
    for registry in (METHODS, SOURCES, READERS):
        registry.try_foreign()
    return reported_problems()
