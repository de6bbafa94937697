"""What a method learned, on as many tabs as its model has things to show."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from stature.gallery import Insight, ModelStatus, Standing, inspect_model
from stature.gui.jobs import Job
from stature.gui.widgets.controls import Picker
from stature.gui.widgets.layouts import column, panel, row, tabs
from stature.gui.widgets.plot_view import PlotView
from stature.gui.widgets.table import Column, Table
from stature.gui.widgets.text import paragraph
from stature.gui.workspace import Workspace
from stature.identifiers.search import show_choices
from stature.progress import Step
from stature.reports.plots import Drawing
from stature.reports.plots.body import draw_link_correlation
from stature.reports.plots.evaluation import draw_training_curve
from stature.reports.plots.learned import draw_closeness, draw_clusters, draw_search_grid
from stature.words import capitalised, count_of, sentence

_COLUMNS: Sequence[Column[Standing]] = (
    Column("Person", lambda each: each.person.label, 15, "Double-click to open a person"),
    Column("Walks", lambda each: str(each.walks), 5, numeric=True),
    Column("Closest to", lambda each: each.closest.label if each.closest else "–", 15),
    Column(
        "Closeness",
        lambda each: f"{each.closeness:z.1f}" if each.closest else "–",
        8,
        "How well the two score on each other's walks, in standard deviations above the usual "
        "other person",
        numeric=True,
    ),
    Column("Needs another walk", lambda each: capitalised(each.need), tone=lambda _: "caution"),
)


class LearnedView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._statuses: Sequence[ModelStatus] = ()
        self._shown: ModelStatus | None = None
        self.summary = paragraph()
        self.cohorts = Picker[int](tip="There is a model for each set of joints")
        self.people = Table[Standing](_COLUMNS)
        self.closeness = PlotView("The stronger a cell, the more alike the method finds the two.")
        self.search = PlotView("The settings left at auto, tried on the enrolled walks alone.")
        self.clusters = PlotView("Each step's 46 features, flattened to two. Point at a person.")
        self.links = PlotView("Links that repeat what the others say get less weight.")
        self.curves = {
            "loss": PlotView("How wrong the network still is on its training examples."),
            "accuracy": PlotView(
                "On training examples, so it flatters. Compare gives the real figure."
            ),
        }
        self._training = panel(row(*self.curves.values(), spacing=0))
        self.tabs = tabs(
            {
                "People": self.people,
                "Closeness": self.closeness,
                "Search": self.search,
                "Clusters": self.clusters,
                "Links": self.links,
                "Training": self._training,
            }
        )
        self._offer(self._training, False)
        self._show(Insight(None, ()))
        self.setLayout(column(row((self.summary, 1), self.cohorts), (self.tabs, 1), spacing=4))

        self.cohorts.picked.connect(self._load)
        self.people.activated.connect(self._reveal)
        workspace.gallery_changed.connect(self._discard)

    def show_statuses(self, statuses: Sequence[ModelStatus]) -> None:
        self._statuses = statuses
        self.cohorts.offer((each.skeleton.title, place) for place, each in enumerate(statuses))
        self.cohorts.setVisible(len(statuses) > 1)
        self._load()

    def show_training(self, steps: Sequence[Step]) -> None:
        self._offer(self._training, True)
        if len(steps) == 1:
            self.tabs.setCurrentWidget(self._training)
        for metric, plot in self.curves.items():
            plot.draw(partial(draw_training_curve, steps=steps, metric=metric))

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        status = self._statuses[self.cohorts.value] if self._statuses else None
        if status and status != self._shown and self.isVisible():
            self._shown = status
            self.summary.say("Scoring the enrolled walks…")
            self._workspace.jobs.start(
                Job(
                    partial(inspect_model, self._workspace.gallery, status),
                    self._show,
                    slot=self,
                    failed=lambda error: self.summary.say(sentence(error), "bad"),
                )
            )

    def _discard(self) -> None:
        """What is shown may name people who have just been erased."""
        self._workspace.jobs.abandon(self)
        self._statuses, self._shown = (), None
        self._show(Insight(None, ()))

    def _show(self, insight: Insight) -> None:
        model, labels = insight.model, insight.labels
        self.summary.say(_summarise(insight))
        self.people.show_items(sorted(insight.standings, key=_urgency))
        self.people.clearSelection()
        drawings: dict[PlotView, Drawing] = {}
        if insight.closeness is not None:
            drawings[self.closeness] = partial(
                draw_closeness, closeness=insight.closeness, names=list(labels.values())
            )
        if model and (grid := model.search_grid()):
            drawings[self.search] = partial(draw_search_grid, grid=grid)
        if model and (clusters := model.cluster_map()):
            drawings[self.clusters] = partial(draw_clusters, clusters=clusters, labels=labels)
        if model and (links := model.link_statistics()):
            drawings[self.links] = partial(
                draw_link_correlation, correlation=links[0], weights=links[1]
            )
        for plot in (self.closeness, self.search, self.clusters, self.links):
            self._offer(plot, plot in drawings)
            if plot in drawings:
                plot.draw(drawings[plot])

    def _offer(self, page: QWidget, is_offered: bool) -> None:
        self.tabs.setTabVisible(self.tabs.indexOf(page), is_offered)

    def _reveal(self) -> None:
        if standing := self.people.current:
            self._workspace.person_requested.emit(standing.person.id, None)


def _urgency(standing: Standing) -> tuple[bool, float]:
    return not standing.need, -standing.closeness if standing.closest else 0


def _summarise(insight: Insight) -> str:
    if not insight.standings:
        return ""
    needy = sum(bool(each.need) for each in insight.standings)
    who = f"{count_of(needy, 'person')} of {len(insight.standings):,}" if needy else "Nobody"
    parts = [f"{who} {'need' if needy > 1 else 'needs'} another walk."]
    if 0 < insight.scored < (walks := sum(each.walks for each in insight.standings)):
        parts.append(f"To be quick, {insight.scored:,} of {walks:,} walks were scored.")
    if insight.model is None:
        parts.append("Train it to see who is close to whom.")
    elif chosen := insight.model.chosen():
        parts.append(f"Auto chose {show_choices(chosen)}.")
    return " ".join(parts)
