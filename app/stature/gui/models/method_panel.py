"""One method: its state, its settings, and training it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from stature.errors import StatureError
from stature.gallery import (
    ModelState,
    ModelStatus,
    Recipe,
    current_model,
    describe_model,
    overall_state,
    train_method,
)
from stature.gui.jobs import Job
from stature.gui.models.settings_form import SettingsForm
from stature.gui.widgets.controls import Button
from stature.gui.widgets.layouts import STRETCH, card, column, panel, row, stack
from stature.gui.widgets.plot_view import PlotView
from stature.gui.widgets.text import label, paragraph
from stature.gui.workspace import Workspace
from stature.identifiers import METHODS, Model, make_trainable
from stature.progress import Step
from stature.reports.plots.body import draw_link_correlation
from stature.reports.plots.evaluation import draw_training_curve
from stature.words import sentence


class MethodPanel(QWidget):
    def __init__(self, workspace: Workspace, recipe: Recipe) -> None:
        super().__init__()
        self._workspace, self._method = workspace, recipe.identifier.name
        self._job: Job[list[ModelStatus]] | None = None
        self._stored_recipe = recipe
        self.steps: list[Step] = []
        self.form = SettingsForm(recipe)
        self.state, self.problem = paragraph(role="notice"), paragraph()
        self.problem.hide()
        self.train_button = Button("Train", self._train_or_stop, role="primary", key="Ctrl+T")
        self.activate_button = Button(
            "Use for identifying",
            lambda: workspace.prefer(method=self._method),
            tip="Make this the gallery's active method, in the window and on the command line",
        )
        defaults = Button(
            "Defaults", lambda: self.form.show_recipe(Recipe(make_trainable(self._method)))
        )
        self.curves = {
            "loss": PlotView("How wrong the network still is on its training examples."),
            "accuracy": PlotView(
                "On training examples, so it flatters. Compare gives the real figure."
            ),
        }
        self.learned = PlotView("Links that repeat what the others say get less weight.")
        self._plots = stack(self.learned, panel(column(*self.curves.values(), spacing=0)))
        self.learned.say(
            "It refits itself when the gallery changes, so Train is only for new settings."
            if not recipe.identifier.slow
            else "Training takes a while. A network shows its loss and accuracy here."
        )

        settings = panel(
            column(
                label("Settings", "heading"),
                self.form,
                self.problem,
                row(STRETCH, defaults),
                STRETCH,
            ),
            width=250,
        )
        heading = row(
            label(recipe.identifier.title, "verdict"),
            STRETCH,
            self.activate_button,
            self.train_button,
        )
        self.setLayout(
            column(
                card(
                    heading,
                    self.state,
                    (row(settings, (self._plots, 1), spacing=16), 1),
                    spacing=12,
                )
            )
        )
        self.activate_button.setVisible(self._method in METHODS)

    def show_statuses(self, statuses: Sequence[ModelStatus], *, active: bool) -> None:
        state = overall_state(statuses)
        self.state.say(
            "\n".join(f"{each.skeleton.title}: {describe_model(each)}." for each in statuses)
        )
        self.activate_button.setEnabled(not active and state is not ModelState.UNAVAILABLE)
        self.activate_button.setText("In use" if active else "Use for identifying")
        self.train_button.setEnabled(state is not ModelState.UNAVAILABLE or self._job is not None)
        if statuses and statuses[0].recipe != self._stored_recipe:
            self._stored_recipe = statuses[0].recipe
            self.form.show_recipe(self._stored_recipe)
        if self._stored_recipe.identifier.weighs_links:
            self._load_correlation([each for each in statuses if each.state is ModelState.READY])

    def _load_correlation(self, ready: Sequence[ModelStatus]) -> None:
        def draw(model: Model) -> None:
            if statistics := model.link_statistics():
                correlation, weights = statistics
                self.learned.draw(
                    partial(draw_link_correlation, correlation=correlation, weights=weights)
                )

        if ready:
            work = partial(current_model, self._workspace.gallery, self._method, ready[0].skeleton)
            self._workspace.jobs.start(Job(work, draw, slot=self))
        else:
            self.learned.say(
                "Train it to see how the body's links correlate, and the weights that follow."
            )

    def _train_or_stop(self) -> None:
        if self._job:
            self._job.cancel()
            return
        try:
            recipe = self.form.recipe()
        except StatureError as error:
            self.problem.say(sentence(error), "bad")
            return
        self.problem.hide()
        self.steps = []
        self.train_button.setText("Stop")
        self._job = self._workspace.jobs.start(
            Job(
                partial(train_method, self._workspace.gallery, recipe),
                lambda _: self._workspace.announced.emit(f"Trained {self._method}"),
                f"Training {self._method}",
                progressed=self._extend_curves,
                ended=self._end,
            )
        )

    def _extend_curves(self, step: Step) -> None:
        if step.metrics.keys() >= self.curves.keys():
            # Each of the gallery's layouts has a run of its own.
            self.steps = [*(each for each in self.steps if each.done < step.done), step]
            self._plots.setCurrentIndex(1)
            for metric, plot in self.curves.items():
                plot.draw(partial(draw_training_curve, steps=self.steps, metric=metric))

    def _end(self) -> None:
        self._job = None
        self.train_button.setText("Train")
        self._workspace.refresh()
