"""Asking the operator whether an unknown body is someone who nearly fits."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from stature.gallery import Enrollee, EnrolmentOutcome, Person
from stature.gui.widgets.controls import Button
from stature.gui.widgets.layouts import row
from stature.gui.widgets.text import ShrinkingLabel
from stature.gui.workspace import Workspace


class NearMissQuestion(QFrame):
    """Hidden until there is something to ask. Nothing is added without a yes."""

    def __init__(self, workspace: Workspace, answered: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "question")
        self._workspace, self._answered = workspace, answered
        self._asked: tuple[Person, Callable[[Enrollee], EnrolmentOutcome]] | None = None
        self.question = ShrinkingLabel(role="heading")
        self.yes_button = Button(
            "Yes, add this visit",
            self._accept,
            role="primary",
            tip="It becomes one of their recordings, so they are recognised like this next time",
        )
        self.no_button = Button("No", self._dismiss, tip="Nothing is added")
        self.setLayout(
            row((self.question, 1), self.no_button, self.yes_button, margins=(12, 6, 6, 6))
        )
        workspace.gallery_changed.connect(self._drop_if_changed)
        self.hide()

    @property
    def person(self) -> Person | None:
        """Who the open question suggests."""
        return self._asked[0] if self._asked else None

    def ask(self, person: Person, enrol: Callable[[Enrollee], EnrolmentOutcome]) -> None:
        """`enrol` adds the visit in question, and runs off the window's thread."""
        self._asked = person, enrol
        self.question.setText(f"Is it {person.label}?")
        self.show()
        self._drop_if_changed()

    def withdraw(self) -> None:
        self._asked = None
        self.hide()

    def _drop_if_changed(self) -> None:
        if self.person and self.person not in self._workspace.overview.people:
            self.withdraw()

    def _dismiss(self) -> None:
        self._answered()
        self.withdraw()

    def _accept(self) -> None:
        if self._asked is None:
            return
        person, enrol = self._asked

        def announce(outcome: EnrolmentOutcome) -> None:
            self._workspace.announced.emit(
                f"That visit is {outcome.remark}"
                if outcome.remark
                else f"Added the visit to {person.label}"
            )

        self._workspace.edit(lambda _: enrol(Enrollee(person.name, person.id)), announce)
        self._dismiss()
