"""Adding a result's probe to a person, so that the gallery learns from a review."""

from stature.errors import StatureError
from stature.gallery.enrolling.enroller import Enroller
from stature.gallery.records.enrolment import EnrolmentOutcome
from stature.gallery.records.person import Enrollee, Person, id_of
from stature.gallery.storage.recordings import load_recording
from stature.gallery.storage.results import LoggedResult, Review, load_result
from stature.gallery.storage.reviews import set_truth
from stature.gallery.storage.store import GalleryStore
from stature.skeleton import Recording


def load_probe(gallery: GalleryStore, result: LoggedResult) -> Recording:
    if result.probe_id is None:
        raise StatureError("this result's clip was not kept, or has expired")
    return load_recording(gallery, result.probe_id)


def enrol_probe(
    gallery: GalleryStore, result: LoggedResult, enrollee: Enrollee
) -> EnrolmentOutcome:
    """Add a result's probe to a person, which also settles who it was."""
    outcome = Enroller(gallery).enrol(
        load_probe(gallery, result), enrollee, result.source, result.tags
    )
    set_truth(gallery, [result.id], id_of(outcome.person))
    return outcome


def confirm_suggestion(
    gallery: GalleryStore, result_id: int, person: Person | None = None
) -> EnrolmentOutcome:
    """Add a result's probe to whoever it most likely is. A review outranks the gallery's guess.

    Args:
        person: Who it must be, as when the operator was asked about them.

    Raises:
        StatureError: If the result suggests nobody, or has been reviewed as someone else.
    """
    result = load_result(gallery, result_id)
    suggested, found = result.true_person, result.identification
    if result.review is Review.UNREVIEWED and not found.is_closed_set:
        suggested = found.person or (found.near_miss.person if found.near_miss else None)
    if suggested is None or person not in (None, suggested):
        if result.review is Review.UNREVIEWED:
            raise StatureError(f"result {result_id} suggests nobody")
        truth = suggested.label if suggested else "a stranger"
        raise StatureError(f"result {result_id} has been reviewed as {truth}")
    return enrol_probe(gallery, result, Enrollee(suggested.name, suggested.id))
