"""Reviewing a batch at once, where the files' folders or names say who each one is."""

from typing import NamedTuple

from stature.errors import FileError
from stature.formats.labelling import BY_FOLDER, Labeller
from stature.gallery.identifying.files import IdentifiedBody
from stature.gallery.records.person import Person, id_of
from stature.gallery.storage.people import people_named
from stature.gallery.storage.reviews import set_truth
from stature.gallery.storage.store import GalleryStore


class Truth(NamedTuple):
    """Who a file is said to be. `person` is None if nobody enrolled has that name."""

    result_id: int
    name: str
    person: Person | None


def take_truth(
    gallery: GalleryStore, body: IdentifiedBody, labeller: Labeller = BY_FOLDER
) -> Truth | None:
    """Review a result by its file's label, unless that fits several people or several bodies."""
    try:
        name = labeller.person_of(body.file)
    except FileError:
        return None
    with gallery.reading() as session:
        people = people_named(session, name)
    if len(people) > 1 or body.has_company or body.result_id is None:
        return None
    truth = Truth(body.result_id, name, people[0] if people else None)
    set_truth(gallery, [body.result_id], id_of(truth.person))
    return truth
