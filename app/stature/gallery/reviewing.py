"""Saying who a result really was, and what follows from it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from stature.errors import StatureError
from stature.gallery.enrolment import Enrollee, Enroller, Outcome
from stature.gallery.people import Person, id_of, person_row
from stature.gallery.preferences import read_preference, write_preference
from stature.gallery.recordings import load_recording
from stature.gallery.results import (
    EVERY_RESULT,
    Result,
    ResultFilter,
    Review,
    clip_expiry,
    load_result,
    load_results,
)
from stature.gallery.store import Gallery
from stature.skeleton import Recording
from stature.words import count_of
from stature_db.tables import RecordingRow, ResultRow

_REVIEWS = "reviews"


@dataclass(frozen=True)
class Tally:
    """Reviewed results by how they turned out.

    Attributes:
        right: The true name was given, or a stranger was given none.
        wrong_name: Someone was given a name that is not theirs.
        missed: An enrolled person was given no name.
    """

    right: int = 0
    wrong_name: int = 0
    missed: int = 0

    @property
    def reviewed(self) -> int:
        return self.right + self.wrong_name + self.missed

    @property
    def summary(self) -> str:
        if not self.reviewed:
            return ""
        return (
            f"{self.right / self.reviewed:.1%} right of {self.reviewed:,} reviewed; "
            f"{count_of(self.wrong_name, 'wrong name')}, {self.missed:,} missed"
        )


def set_truth(gallery: Gallery, result_ids: Collection[int], person_id: int | None) -> None:
    """Record who these results really were, or with None, that each was a stranger."""
    with gallery.writing() as session:
        person_id = person_id and person_row(session, person_id).id
        for row in _rows_under_review(session, result_ids):
            _settle(session, row, person_id)


def confirm_answers(gallery: Gallery, result_ids: Sequence[int]) -> int:
    """Agree with each answer that says who it was. Returns how many of them did."""
    found = {each.id: each.identification for each in load_results(gallery, result_ids)}
    confirmable = [key for key, answer in found.items() if answer.is_confirmable]
    with gallery.writing() as session:
        for row in _rows_under_review(session, confirmable):
            _settle(session, row, row.person_id)
    return len(confirmable)


def clear_review(gallery: Gallery, result_ids: Collection[int]) -> None:
    with gallery.writing() as session:
        for row in _rows_under_review(session, result_ids):
            row.review, row.true_person_id = Review.UNREVIEWED, None
            _assign_probe(session, row, row.person_id)


def reviews_revision(session: Session) -> int:
    """It rises with every review, so that other programs can notice."""
    return int(read_preference(session, _REVIEWS).get("revision", 0))


def load_probe(gallery: Gallery, result: Result) -> Recording:
    if result.probe_id is None:
        raise StatureError("this result's clip was not kept, or has expired")
    return load_recording(gallery, result.probe_id)


def enrol_probe(gallery: Gallery, result: Result, enrollee: Enrollee) -> Outcome:
    """Add a result's probe to a person, which also settles who it was."""
    outcome = Enroller(gallery).enrol(load_probe(gallery, result), enrollee, result.source)
    set_truth(gallery, [result.id], id_of(outcome.person))
    return outcome


def confirm_suggestion(gallery: Gallery, result_id: int, person: Person | None = None) -> Outcome:
    """Add a result's probe to whoever it most likely is. A review outranks the gallery's guess.

    Args:
        person: Who it must be, as when the operator was asked about them.

    Raises:
        StatureError: If the result suggests nobody, or has been reviewed as someone else.
    """
    result = load_result(gallery, result_id)
    suggested, found = result.true_person, result.identification
    if result.review is Review.UNREVIEWED:
        suggested = found.person or (found.near_miss.person if found.near_miss else None)
    if suggested is None or person not in (None, suggested):
        is_reviewed = result.review is not Review.UNREVIEWED
        cause = f"has been reviewed: {result.review_summary}" if is_reviewed else "suggests nobody"
        raise StatureError(f"result {result_id} {cause}")
    return enrol_probe(gallery, result, Enrollee(suggested.name, suggested.id))


def tally_reviews(gallery: Gallery, wanted: ResultFilter = EVERY_RESULT) -> Tally:
    given, true = ResultRow.person_id, ResultRow.true_person_id
    # Turning down a claim to be someone else is right, too.
    false_claim = func.coalesce(ResultRow.claimed_id != true, False)
    right = given.is_not_distinct_from(true) | (given.is_(None) & false_claim)
    query = select(
        func.count().filter(right),
        func.count().filter(~right, given.is_not(None)),
        func.count().filter(~right, given.is_(None)),
    ).where(ResultRow.review != Review.UNREVIEWED.value, *wanted.conditions())
    with gallery.reading() as session:
        return Tally(*session.execute(query).one())


def _rows_under_review(session: Session, result_ids: Collection[int]) -> Iterator[ResultRow]:
    write_preference(session, _REVIEWS, {"revision": reviews_revision(session) + 1})
    for result_id in result_ids:
        row = session.get(ResultRow, result_id)
        if row is None:
            raise StatureError("that result is no longer in the gallery")
        yield row


def _settle(session: Session, row: ResultRow, person_id: int | None) -> None:
    if person_id is None:
        row.review = Review.STRANGER
    else:
        row.review = Review.CONFIRMED if person_id == row.person_id else Review.CORRECTED
    row.true_person_id = person_id
    _assign_probe(session, row, person_id)


def _assign_probe(session: Session, result: ResultRow, person_id: int | None) -> None:
    if result.probe_id is not None:
        probe = session.get_one(RecordingRow, result.probe_id)
        if probe.person_id != person_id:
            probe.person_id, probe.expires_at = person_id, clip_expiry(person_id)
