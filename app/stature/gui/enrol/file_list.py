"""The files waiting to be enrolled, and what became of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from stature.formats import RecordingFile
from stature.gallery import Enrollee, EnrolmentOutcome, EnrolmentStatus, describe_enrolment
from stature.gui.widgets.table import Column, Table
from stature.tags import Tags, show_tags


@dataclass(eq=False)
class Entry:
    """A file in the list. `enrollee` is None while the chosen way of naming gives it no name."""

    file: RecordingFile
    enrollee: Enrollee | None = None
    bodies: Sequence[str] = ()
    outcome: EnrolmentOutcome | None = None
    tags: Tags = field(default_factory=dict)

    @property
    def is_waiting(self) -> bool:
        return self.outcome is None or self.outcome.status is EnrolmentStatus.REFUSED

    @property
    def person(self) -> str:
        if self.outcome and self.outcome.person:
            return self.outcome.person.label
        return (self.enrollee and self.enrollee.name) or "?"

    @property
    def state(self) -> str:
        if self.outcome is None:
            return show_tags(self.tags) or "Waiting"
        state = "Needs a choice" if self.outcome.needs_choice else self.outcome.status.capitalize()
        if self.outcome.warning:
            return f"{state}, but {self.outcome.warning}"
        return ": ".join(filter(None, [state, describe_enrolment(self.outcome)]))

    @property
    def tone(self) -> str:
        if self.outcome is None or self.outcome.status is EnrolmentStatus.DUPLICATE:
            return "muted"
        if self.outcome.needs_choice or self.outcome.warning:
            return "caution"
        return "good" if self.outcome.status is EnrolmentStatus.ENROLLED else "bad"


def file_table() -> Table[Entry]:
    return Table[Entry](
        [
            Column(
                "File",
                lambda each: each.file.path.name,
                20,
                detail=lambda each: str(each.file.path),
            ),
            Column("Person", lambda each: each.person, 13),
            Column("Status", lambda each: each.state, tone=lambda each: each.tone),
        ]
    )
