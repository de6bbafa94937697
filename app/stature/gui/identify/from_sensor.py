"""Identifying whoever is in view."""

from PySide6.QtWidgets import QWidget

from stature.gui.identify.audience import AudienceWindow
from stature.gui.identify.evidence_strip import EvidenceStrip
from stature.gui.identify.live_question import LiveQuestion
from stature.gui.widgets.candidates import CandidateBars, VerdictLabel
from stature.gui.widgets.controls import Button
from stature.gui.widgets.layouts import card, column, row
from stature.gui.widgets.live_stage import LiveStage
from stature.gui.widgets.source_bar import SourceBar
from stature.gui.widgets.text import DECISION_TONES, label, paragraph
from stature.gui.workspace import Workspace
from stature.identifiers import Decision
from stature.live.session import Sighting


class LiveIdentification(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._live = workspace, workspace.live
        self._pinned: int | None = None
        self._shown: object = None
        self.audience: AudienceWindow | None = None
        self.source, self.stage = SourceBar(workspace), LiveStage(workspace.live)
        self.trouble = paragraph(role="notice")
        self.question = LiveQuestion(workspace)
        self.verdict, self.candidates, self.evidence = (
            VerdictLabel(),
            CandidateBars(4),
            EvidenceStrip(),
        )
        self.verdict.setFixedHeight(80)
        self.enrol_button = Button("Enrol this person", self._enrol, icon="account-plus-outline")
        self.audience_button = Button(
            "Audience view",
            self._open_audience,
            icon="presentation",
            tip="Full screen, on a second screen if there is one",
            key="F11",
        )
        findings = card(
            *(self.verdict, label("Chances", "heading"), self.candidates),
            *(label("Evidence over time", "heading"), (self.evidence, 1), self.enrol_button),
            width=290,
        )
        stage = column(self.trouble, self.question, (self.stage, 1))
        top = row((self.source, 1), self.audience_button)
        self.setLayout(column(top, (row((stage, 1), findings, spacing=12), 1), spacing=10))

        self.stage.picked.connect(self._pin)
        self._live.ticked.connect(self._show_subject)
        self._live.status_changed.connect(self._show_status)
        workspace.closing.connect(self._close_audience)
        self._show_status()

    def _subject(self) -> Sighting | None:
        """Whoever is asked about, or was clicked, or else has been in view the longest."""
        by_track = {each.track: each for each in self._live.sightings}
        tracks = (self.question.track, self._pinned, *by_track)
        return next((by_track[track] for track in tracks if track in by_track), None)

    def _pin(self, track: int) -> None:
        self._pinned = track
        self._show_subject()

    def _show_status(self) -> None:
        self.trouble.say(self._live.trouble, "bad" if self._live.failure else "caution")
        self._show_subject()

    def _show_subject(self) -> None:
        subject = self._subject()
        self.stage.selected = subject.track if subject and len(self._live.sightings) > 1 else None
        self.stage.explained = subject.track if subject else None
        # Frames come far more often than decisions.
        state = (
            (subject.track, subject.history, subject.decision, subject.obstacle)
            if subject
            else bool(self._live.session)
        )
        if state == self._shown:
            return
        self._shown = state
        self.candidates.show_candidates(
            subject.latest if subject else None, subject.person if subject else None
        )
        self.evidence.show_history(subject.history if subject else ())
        self.enrol_button.setEnabled(subject is not None and subject.decision is not Decision.MATCH)
        if subject:
            self.verdict.show_message(
                subject.headline, subject.explanation, DECISION_TONES[subject.decision]
            )
        elif self._live.session:
            self.verdict.show_message(
                "Nobody in view",
                "Walk in front of the sensor. With several people, click one to follow.",
            )
        else:
            self.verdict.show_message("No source", "Pick one above. The simulator needs no sensor.")

    def _enrol(self) -> None:
        if subject := self._subject():
            self._workspace.enrolment_requested.emit(subject.track)

    def _open_audience(self) -> None:
        self.audience = self.audience or AudienceWindow(self._live)
        self.audience.open_beside(self)

    def _close_audience(self) -> None:
        if self.audience:
            self.audience.close()
            self.audience.deleteLater()
            self.audience = None
