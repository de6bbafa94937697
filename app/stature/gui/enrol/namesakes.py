"""Asking whether a name that is already enrolled means the same person."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from stature.gallery import Enrollee, Person, fold_name
from stature.gui.widgets.dialogs import ask
from stature.gui.widgets.person_dialog import choose_person
from stature.words import list_some


def settle_namesakes(
    parent: QWidget, enrollees: Iterable[Enrollee], people: Sequence[Person]
) -> dict[Enrollee, Enrollee] | None:
    """Each enrollee as an enrolled person or as someone new. None if the user backs out."""
    by_name = defaultdict(list)
    for person in people:
        by_name[fold_name(person.name)].append(person)
    settled = {enrollee: enrollee for enrollee in enrollees}
    taken = {
        enrollee: by_name[fold_name(enrollee.name or "")]
        for enrollee in settled
        if fold_name(enrollee.name or "") in by_name and enrollee.id is None
    }
    if not taken:
        return settled

    names = [holders[0].name for holders in taken.values()]
    if len(names) == 1:
        title, choices = f"{names[0]} is already enrolled", ["Same person", "Someone else"]
        question = "Is this the same person, or someone else with that name?"
    else:
        title, choices = (
            f"{len(names)} of these names are already enrolled",
            ["Same people", "Other people"],
        )
        question = f"Are {list_some(names)} the same people, or others with those names?"
    answer = ask(parent, title, question, choices)
    if answer is None:
        return None
    for enrollee, holders in taken.items():
        if answer == 1:
            settled[enrollee] = replace(enrollee, is_new=True)
            continue
        advice = "The People page shows each one's number."
        meant = (
            holders[0]
            if len(holders) == 1
            else choose_person(parent, f"Which {enrollee.name}?", advice, holders, "This one")
        )
        if meant is None:
            return None
        settled[enrollee] = replace(enrollee, id=meant.id)
    return settled
