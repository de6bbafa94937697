"""What enrolling one recording gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from stature.errors import FileError
from stature.gallery.records.person import Person

AMPLE_WALKS, AMPLE_SECONDS = 3, 20.0
"""With less than either, another walk of a person is worth asking for."""


class EnrolmentStatus(StrEnum):
    ENROLLED = auto()
    DUPLICATE = auto()
    REFUSED = auto()


@dataclass(frozen=True)
class EnrolmentOutcome:
    """What became of one recording.

    Attributes:
        remark: The cause, unless it was enrolled.
        needs_choice: It was refused only for want of a choice of body or of reading options.
        notes: What was chosen, mended or left out to enrol it.
        warning: Why it may be misfiled, once its batch has been checked.
        faces: How many faces were kept from it.
        skipped_pictures: Those beside it that gave no face, and why.
    """

    source: str
    status: EnrolmentStatus
    person: Person | None = None
    remark: str = ""
    recording_id: int | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    needs_choice: bool = False
    warning: str | None = None
    faces: int = 0
    skipped_pictures: Sequence[FileError] = ()
    notes: Sequence[str] = ()
