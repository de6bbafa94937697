"""Guided enrolment: name and consent, record, review, and a fresh pass."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from stature.gallery import Enrollee, EnrolmentOutcome, UnfinishedTake, latest_take
from stature.gui.enrol.fresh_pass import FreshPass
from stature.gui.enrol.identity import IdentityForm
from stature.gui.enrol.namesakes import settle_namesakes
from stature.gui.enrol.recorder import Recorder
from stature.gui.enrol.take_review import TakeReview
from stature.gui.jobs import Job
from stature.gui.widgets.controls import Button
from stature.gui.widgets.layouts import STRETCH, card, column, panel, row, stack
from stature.gui.widgets.live_stage import LiveStage
from stature.gui.widgets.source_bar import SourceBar
from stature.gui.widgets.text import label, paragraph
from stature.gui.workspace import Workspace


class GuidedEnrolment(QWidget):
    take_recovered = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._live = workspace, workspace.live
        self._enrollee = Enrollee()
        self.stage, self.trouble = LiveStage(workspace.live), paragraph(role="notice")
        self.identity, self.hint = IdentityForm(workspace), paragraph()
        self.record_button = Button(
            "Record", self._confirm_name, role="primary", icon="record", key="Ctrl+Return"
        )
        self.recorder = Recorder(workspace, self.stage)
        self.review = TakeReview(workspace)
        self.fresh_pass = FreshPass(workspace, self.stage)

        self._naming = panel(
            column(
                label("Who is this?", "heading"),
                self.identity,
                STRETCH,
                self.hint,
                self.record_button,
                spacing=10,
            )
        )
        self.steps = stack(self._naming, self.recorder, self.review, self.fresh_pass)
        self._live_view = panel(
            column(SourceBar(workspace), self.trouble, (self.stage, 1), spacing=10)
        )
        self._views = stack(self._live_view, self.review.viewer)
        self.setLayout(row(card(self.steps, width=290), (self._views, 1), spacing=12))

        self.stage.picked.connect(self.point_at)
        self.identity.changed.connect(self._show_readiness)
        self.identity.name.returnPressed.connect(self.record_button.click)
        self._live.status_changed.connect(self._show_readiness)
        self.recorder.recorded.connect(self._review)
        self.recorder.stopped.connect(self._back_to_naming)
        self.review.saved.connect(self._check)
        self.review.retake_requested.connect(self._record)
        self.review.discarded.connect(self._next_person)
        self.fresh_pass.done.connect(self._next_person)
        self.fresh_pass.typed.connect(self._begin_next_name)
        self.fresh_pass.another_requested.connect(self._record_again)
        workspace.gallery_changed.connect(self._leave_the_gone)
        self._next_person()

    def point_at(self, track: int) -> None:
        """Choose whom to record, unless a take already follows someone."""
        if self.recorder.take is None:
            self.stage.selected = track
            self._show_readiness()

    def _show_step(self, step: QWidget) -> None:
        self.steps.setCurrentWidget(step)
        self._views.setCurrentWidget(self.review.viewer if step is self.review else self._live_view)
        self.stage.announce("")
        # Left to Qt, the focus would pass to the list of sources, where a letter picks one.
        (self.identity.name if step is self._naming else step).setFocus()

    def _show_readiness(self) -> None:
        self.trouble.say(self._live.trouble, "bad" if self._live.failure else "caution")
        enrollee, in_view = self.identity.enrollee, [each.track for each in self._live.sightings]
        needs = {
            "Start a source, or enrol from files.": self._live.session is None,
            "Enter their name.": not enrollee.name,
            "Ask for their consent, and tick the box.": enrollee.consented_on is None,
        }
        missing = next((text for text, lacking in needs.items() if lacking), None)
        crowded = len(in_view) > 1 and self.stage.selected not in in_view
        ready = (
            "Several people are in view: click the one to record."
            if crowded
            else "They walk back and forth for about 15 seconds."
        )
        self.hint.say(missing or ready)
        self.record_button.setEnabled(missing is None)

    def _confirm_name(self) -> None:
        enrollee = self.identity.enrollee
        if settled := settle_namesakes(self, [enrollee], self._workspace.overview.people):
            self._record(settled[enrollee])

    def _record(self, enrollee: Enrollee) -> None:
        self._enrollee = enrollee
        if self._live.hold_simulated(self.stage.selected):
            self.stage.selected = None
        elif (
            self._live.spec
            and enrollee.keeps_faces
            and self._live.session
            and not self._live.has_faces
        ):
            self._live.start(self._live.spec, faces=True)
            self.stage.selected = None
        self._show_step(self.recorder)
        self.recorder.begin(enrollee)

    def _record_again(self) -> None:
        self.stage.selected = None
        self._record(self._enrollee)

    def _leave_the_gone(self) -> None:
        if self._enrollee.id in self._workspace.gone:
            self.recorder.cancel()
            self._next_person()

    def _review(self, take: UnfinishedTake) -> None:
        self.stage.selected = None
        self._show_step(self.review)
        self.review.show_take(take)

    def _check(self, outcome: EnrolmentOutcome) -> None:
        assert outcome.person is not None
        self._enrollee = replace(self._enrollee, id=outcome.person.id, is_new=False)
        self._show_step(self.fresh_pass)
        self.fresh_pass.begin(outcome.person)

    def _back_to_naming(self, reason: str = "") -> None:
        self._live.release_simulated()
        self.stage.selected = None
        self._show_step(self._naming)
        self.stage.announce(reason, "bad")
        self._show_readiness()

    def _next_person(self) -> None:
        self._enrollee = Enrollee()
        self.identity.clear()
        self._back_to_naming()
        self._workspace.jobs.start(
            Job(lambda _: latest_take(self._workspace.gallery), self._recover)
        )

    def _begin_next_name(self, letters: str) -> None:
        self._next_person()
        self.identity.name.insert(letters)

    def _recover(self, take: UnfinishedTake | None) -> None:
        if take and self.steps.currentWidget() is self._naming:
            self._enrollee = take.enrollee
            self._show_step(self.review)
            self.review.show_take(take, recovered=True)
            self.take_recovered.emit()
