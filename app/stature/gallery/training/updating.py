"""Keeping a large gallery's verifier up to date without refitting it.

A few people more or fewer barely change how one person's walks vary, which takes every walk to
estimate. So only theirs are read, and the refit waits until a tenth of the walks have changed.
"""

from dataclasses import dataclass

from stature.gallery.storage.features import training_set
from stature.gallery.storage.models import (
    Training,
    members_behind,
    read_model_arrays,
    read_training,
)
from stature.gallery.storage.store import GalleryStore
from stature.gallery.training.plans import Plan
from stature.identifiers import VERIFIER, VerifierModel
from stature.named_arrays import from_arrays
from stature.progress import Progress

FEWEST_PEOPLE = 300
"""A smaller gallery refits in a moment, and each of its people counts for more."""
_MOST_CHANGE = 0.1


@dataclass(frozen=True, eq=False)
class _Held:
    """A verifier in memory.

    Attributes:
        members: As `Plan.memberships` gives them.
        allowance: How many more walks may change before it is refitted.
    """

    model: VerifierModel
    fingerprint: str
    members: frozenset[tuple[int, int, str]]
    allowance: float


def hold_verifier(gallery: GalleryStore, plan: Plan, model: object) -> None:
    """Keep a freshly fitted model at hand, if it is a verifier that can be updated."""
    if isinstance(model, VerifierModel) and len(model.people) >= FEWEST_PEOPLE:
        allowance = _MOST_CHANGE * len(plan.members)
        gallery.models_in_memory[plan.key] = _Held(
            model, plan.fingerprint, plan.memberships, allowance
        )


def can_update(gallery: GalleryStore, plan: Plan, stored: Training | None) -> bool:
    return _usable(gallery.models_in_memory.get(plan.key), plan) or _is_close(stored, plan)


def updated_verifier(gallery: GalleryStore, plan: Plan, progress: Progress) -> VerifierModel | None:
    """The plan's verifier, from the one in memory or in the gallery; None if it needs a fit."""
    held: _Held | None = gallery.models_in_memory.get(plan.key)
    if held and held.fingerprint == plan.fingerprint:
        return held.model
    if not _usable(held, plan):
        gallery.models_in_memory.pop(plan.key, None)
        held = _load(gallery, plan)
    if held is None or not _usable(held, plan):
        return None
    members = plan.memberships
    changes = members ^ held.members
    people = {person for _, person, _ in changes}
    theirs = [each for each in plan.members if each.person_id in people]
    extractors = plan.fitted.identifier.extractors
    changed = training_set(gallery, theirs, plan.skeleton, extractors, progress) if theirs else None
    model = held.model.updated(changed, people) if people else held.model
    gallery.models_in_memory[plan.key] = _Held(
        model, plan.fingerprint, members, held.allowance - len(changes)
    )
    return model


def _load(gallery: GalleryStore, plan: Plan) -> _Held | None:
    with gallery.reading() as session:
        stored = read_training(session, plan.key)
        if stored is None or not _is_close(stored, plan):
            return None
        arrays = read_model_arrays(session, plan.key, stored.fingerprint)
    assert arrays is not None
    model = from_arrays(plan.fitted.identifier.model_type, arrays)
    assert isinstance(model, VerifierModel)
    contents = {each.recording_id: each.content_hash for each in plan.members}
    members = frozenset(
        (key, person, contents.get(key, "")) for key, person in members_behind(arrays).items()
    )
    return _Held(model, stored.fingerprint, members, _MOST_CHANGE * len(members))


def _usable(held: _Held | None, plan: Plan) -> bool:
    if held is None or not held.fingerprint.startswith(plan.method_print):
        return False
    return (
        held.fingerprint == plan.fingerprint
        or len(plan.memberships ^ held.members) <= held.allowance
    )


def _is_close(stored: Training | None, plan: Plan) -> bool:
    return (
        stored is not None
        and plan.key.method == VERIFIER.name
        and stored.fingerprint.startswith(plan.method_print)
        and stored.people >= FEWEST_PEOPLE
        and len(plan.members) <= (1 + _MOST_CHANGE) * stored.recordings
    )
