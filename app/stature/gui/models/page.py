"""The Models page."""

from functools import partial

from stature.gallery import ModelStatus, model_statuses
from stature.gui.jobs import Job
from stature.gui.models.cards import MethodCard
from stature.gui.models.comparison import ComparisonView
from stature.gui.models.method_panel import MethodPanel
from stature.gui.page import Page
from stature.gui.widgets.controls import Picker, Switch
from stature.gui.widgets.layouts import STRETCH, column, panel, row, scrolling, stack
from stature.gui.widgets.text import label
from stature.gui.workspace import Workspace
from stature.identifiers import METHODS, Strictness, trainable


class ModelsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._statuses: dict[str, list[ModelStatus]] = {}
        self._chosen = workspace.overview.preferences.method
        self.panels: dict[str, MethodPanel] = {}
        self.cards = {name: MethodCard(identifier) for name, identifier in trainable().items()}
        for name, card in self.cards.items():
            card.clicked.connect(partial(self._choose, name))
        self.cards[self._chosen].setChecked(True)
        self.comparison = ComparisonView(workspace)
        self.view = Switch(["Methods", "Compare"])
        self.strictness = Picker(
            [(f"About 1 in {each.one_in:,}", each) for each in Strictness],
            "How often someone who is not enrolled may be given a name. "
            "Stricter means that enrolled people are called unknown more often.",
        )

        listing = scrolling(column(*self.cards.values(), STRETCH, margins=(0, 0, 4, 0)))
        listing.setFixedWidth(396)
        self._panel_stack = stack()
        methods = panel(row(listing, (self._panel_stack, 1)))
        self._body = stack(methods, self.comparison, self.nobody_enrolled("chart-line"))
        strictness = row(label("Strangers accepted", "muted"), self.strictness)
        self.lay_out("Models", self._body, self.view, STRETCH, strictness)

        self.view.switched.connect(self._show_view)
        self.strictness.picked.connect(lambda: workspace.prefer(strictness=self.strictness.value))
        self.reload_on(
            workspace.gallery_changed, workspace.models_changed, workspace.preferences_changed
        )

    def reload(self) -> None:
        self._show_view()
        self.strictness.choose(self.workspace.overview.preferences.strictness)
        self.workspace.jobs.start(
            Job(lambda _: model_statuses(self.workspace.gallery), self._show, slot=self)
        )

    def _show_view(self) -> None:
        self._body.setCurrentIndex(self.view.index if self.workspace.overview.recordings else 2)
        if self._body.currentWidget() is self.comparison:
            self.comparison.compare_if_quick()

    def _show(self, statuses: dict[str, list[ModelStatus]]) -> None:
        self._statuses = statuses
        self.comparison.offer({name: statuses[name] for name in METHODS})
        self._choose(self._chosen)

    def _choose(self, method: str, *_: object) -> None:
        self._chosen = method
        if not self._statuses.get(method):
            return
        if method not in self.panels:
            self.panels[method] = MethodPanel(self.workspace, self._statuses[method][0].recipe)
            self._panel_stack.addWidget(self.panels[method])
        self._panel_stack.setCurrentWidget(self.panels[method])
        active = self.workspace.overview.preferences.method
        for views in (self.cards, self.panels):
            for name, view in views.items():
                view.show_statuses(self._statuses[name], active=name == active)
