"""One result: the probe beside its best match, and why it was decided so."""

from functools import partial

from PySide6.QtWidgets import QWidget

from stature.features.gait_cycles import from_first_step
from stature.features.measures import LIMBS, MEASURE_NAMES
from stature.gallery import (
    UNKNOWN_CLIP_DAYS,
    Explanation,
    Identification,
    LoggedResult,
    Recogniser,
    describe_review,
    evidence_by_title,
    explain_result,
    load_probe,
    short_source,
)
from stature.gui.jobs import Job
from stature.gui.widgets.candidates import CandidateBars, VerdictLabel
from stature.gui.widgets.layouts import STRETCH, card, column, panel, row, tabs
from stature.gui.widgets.player import Player
from stature.gui.widgets.plot_view import PlotView
from stature.gui.widgets.text import ShrinkingLabel, label
from stature.gui.workspace import Workspace
from stature.progress import Progress
from stature.reports.plots.body import draw_limb_differences
from stature.reports.plots.evidence import draw_method_evidence
from stature.reports.stage import Playback

_LIMB_HINT = "The probe less its best match. Hover over a limb."
_NO_CLIP = (
    f"Clips of unknown people expire after {UNKNOWN_CLIP_DAYS} days. "
    "Live ones are kept only if the Gallery menu says so."
)
_Loaded = tuple[Explanation, list[Playback | None]]


class ResultInspector(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.explanation: Explanation | None = None
        self.shown: Identification | None = None
        """The answer on the screen: the logged one, or a rerun's."""
        self.verdict, self.candidates = VerdictLabel(), CandidateBars(numbered=True)
        self.method = label(role="chip", tip="The method that ranked the candidates")
        self.review = label(role="chip")
        self.player = Player(stages=2)
        self.limbs = PlotView("Each limb's length in the probe, less its length in the best match.")
        self.evidence = PlotView("The method's own figures for the leading candidates.")
        self.figures = ShrinkingLabel(role="muted")
        self._limb_name = ShrinkingLabel(_LIMB_HINT, "muted")

        self.tabs = tabs(
            {
                "Limb by limb": panel(column((self.limbs, 1), self._limb_name, spacing=0)),
                "Method's evidence": panel(column((self.evidence, 1), self.figures, spacing=0)),
            }
        )
        ranking = panel(
            column(label("Chances", "heading"), self.candidates, STRETCH, margins=6), width=190
        )
        findings = card(row(ranking, (self.tabs, 1)), margins=6)
        findings.setMinimumHeight(222)
        heading = row((self.verdict, 1), column(row(STRETCH, self.review, self.method), STRETCH))
        self.setLayout(column(heading, (self.player, 5), (findings, 2)))
        self.limbs.hovered.connect(self._light_limb)
        workspace.gallery_changed.connect(self._forget)

    def show_result(self, result: LoggedResult) -> None:
        """What is in the row shows at once, and the recordings when they have loaded."""
        self._workspace.jobs.abandon(self.verdict)
        self.review.say(describe_review(result))
        self._show_identification(result.identification)
        if self.explanation and self.explanation.result.id == result.id:
            return
        self.explanation = None
        self.player.load()
        for stage in self.player.stages:
            stage.caption.clear()
        self.limbs.say("")
        gallery = self._workspace.gallery

        def load(_: Progress) -> _Loaded:
            explanation = explain_result(gallery, result)
            recordings = (
                explanation.probe,
                explanation.match.recording if explanation.match else None,
            )
            # Starting both on a step puts their gaits in time with each other.
            return explanation, [
                Playback(from_first_step(each)) if each else None for each in recordings
            ]

        self._workspace.jobs.start(Job(load, self._show_explanation, slot=self))

    def rerun(self, result: LoggedResult, method: str) -> None:
        """Show what another method says of the probe. The log keeps the original answer."""
        gallery, claimed = self._workspace.gallery, result.identification.claimed

        def identify(progress: Progress) -> Identification:
            return Recogniser(gallery, method).identify(
                load_probe(gallery, result), claimed, progress
            )

        def show(found: Identification) -> None:
            self._show_identification(found)
            self.method.say(f"Rerun with {found.method}; not logged", "accent")

        self._workspace.jobs.start(Job(identify, show, f"Running {method}", slot=self.verdict))

    def _forget(self) -> None:
        """The best match may have been moved, merged or erased."""
        self._workspace.jobs.abandon(self)
        self.explanation = None

    def _show_identification(self, found: Identification) -> None:
        self.shown = found
        self.verdict.show_verdict(found)
        self.method.say(found.method)
        self.candidates.show_candidates(found, found.person)
        self.evidence.draw(partial(draw_method_evidence, found=found))
        self.figures.setText(
            "  ·  ".join(f"{name} {text}" for name, text in evidence_by_title(found).items())
        )

    def _show_explanation(self, loaded: _Loaded) -> None:
        self.explanation, playbacks = loaded
        result, match = self.explanation.result, self.explanation.match
        self.player.load(*playbacks)
        probe_stage, match_stage = self.player.stages
        probe = (
            f"Probe: {short_source(result.source, 2)}"
            if self.explanation.probe
            else "No clip is kept"
        )
        probe_stage.caption.setText(probe)
        match_stage.caption.setText(
            f"{match.person.label}: {short_source(match.source)}" if match else ""
        )
        if match:
            self.limbs.draw(partial(draw_limb_differences, metres=match.limb_differences))
        else:
            self.limbs.say("There is nothing to compare." if self.explanation.probe else _NO_CLIP)
        self._limb_name.setVisible(match is not None)

    def _light_limb(self, point: tuple[float, float] | None) -> None:
        limb = -1 if point is None else round(point[0])
        match = self.explanation.match if self.explanation else None
        if match and 0 <= limb < len(LIMBS):
            self.player.light([LIMBS[limb]])
            self._limb_name.setText(
                f"{MEASURE_NAMES[limb].capitalize()}: {1000 * match.limb_differences[limb]:+.0f} mm"
            )
        else:
            self.player.light(())
            self._limb_name.setText(_LIMB_HINT)
