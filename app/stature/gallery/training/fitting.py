"""Fitting methods on the gallery, and keeping what they learn."""

import hashlib
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Self

from stature.errors import StatureError
from stature.gallery.storage.faces import FaceKey, list_face_keys, read_crops
from stature.gallery.storage.features import training_set
from stature.gallery.storage.models import (
    FittedModel,
    ModelKey,
    Training,
    read_model_arrays,
    read_training,
    store_model,
)
from stature.gallery.storage.preferences import Recipe, read_recipe, read_verifier, write_recipe
from stature.gallery.storage.recordings import Member, list_members
from stature.gallery.storage.store import GalleryStore, Transaction
from stature.gallery.training.cohorts import describe_left_out, form_cohorts, members_with
from stature.identifiers import METHODS, VERIFIER, Model, VerifierModel, trainable
from stature.identifiers.search import Choice
from stature.named_arrays import from_arrays, to_arrays
from stature.progress import Progress, silent
from stature.skeleton import Skeleton

NOBODY_ENROLLED = "nobody is enrolled in this gallery yet"


class ModelState(StrEnum):
    READY = "ready"
    OUT_OF_DATE = "out of date"
    UNTRAINED = "not trained"
    UNAVAILABLE = "cannot run"


@dataclass(frozen=True)
class ModelStatus:
    """One method's standing for one of the gallery's cohorts.

    Attributes:
        notes: The joints that it makes do without, and the recordings that it leaves out.
        chosen: The values that "auto" came to. Only `train_method` fills it in.
    """

    recipe: Recipe
    skeleton: Skeleton
    state: ModelState
    obstacle: str = ""
    training: Training | None = None
    notes: Sequence[str] = ()
    chosen: Mapping[str, Choice] = field(default_factory=dict)


@dataclass(frozen=True)
class _Plan:
    """Everything that one model depends on.

    Attributes:
        fitted: What is fitted for `recipe`: itself, or the verifier if that ranks just the same.
    """

    recipe: Recipe
    fitted: Recipe
    skeleton: Skeleton
    members: Sequence[Member]
    faces: Sequence[FaceKey]
    notes: Sequence[str] = ()

    @classmethod
    def of(
        cls, session: Transaction, recipe: Recipe, skeleton: Skeleton, members: Sequence[Member]
    ) -> Self:
        faces = list_face_keys(session) if recipe.identifier.uses_faces else []
        people = {member.person_id for member in members}
        faces = [face for face in faces if face.person_id in people]
        verifier = read_verifier(session)
        if recipe.identifier == verifier.ranker:
            return cls(recipe, read_recipe(session, verifier.name), skeleton, members, faces)
        return cls(recipe, recipe, skeleton, members, faces)

    def check(self) -> None:
        people = len({member.person_id for member in self.members})
        with METHODS.blame(self.recipe.identifier.name):
            self.recipe.identifier.check(self.skeleton, people)

    @property
    def key(self) -> ModelKey:
        return ModelKey(self.fitted.identifier.name, self.skeleton)

    @property
    def fingerprint(self) -> str:
        identifier = self.fitted.identifier
        versions = [
            identifier.version,
            *(each.version for each in identifier.extractors),
            *map(_digest, identifier.shipped_files),
        ]
        members = [member[:2] for member in self.members]
        inputs = (self.fitted, versions, members, self.faces)
        return hashlib.sha256(repr(inputs).encode()).hexdigest()

    def status(self, session: Transaction) -> ModelStatus:
        try:
            self.check()
        except StatureError as error:
            return ModelStatus(self.recipe, self.skeleton, ModelState.UNAVAILABLE, str(error))
        training = read_training(session, self.key)
        if training is None:
            return ModelStatus(self.recipe, self.skeleton, ModelState.UNTRAINED, notes=self.notes)
        state = (
            ModelState.READY if training.fingerprint == self.fingerprint else ModelState.OUT_OF_DATE
        )
        return ModelStatus(self.recipe, self.skeleton, state, training=training, notes=self.notes)


def overall_state(statuses: Iterable[ModelStatus]) -> ModelState:
    """A method's state over all layouts: the least ready among those that it can run on."""
    states = {status.state for status in statuses}
    order = (ModelState.OUT_OF_DATE, ModelState.UNTRAINED, ModelState.READY)
    return next((state for state in order if state in states), ModelState.UNAVAILABLE)


def model_statuses(
    gallery: GalleryStore, methods: Iterable[str] = ()
) -> dict[str, list[ModelStatus]]:
    """For each of these methods, or of all, its standing for each cohort of enrolled recordings."""
    with gallery.reading() as session:
        members = list_members(session)
        return {
            method: [
                plan.status(session)
                for plan in _plans(gallery, session, read_recipe(session, method), members)
            ]
            for method in methods or trainable()
        }


def train_method(
    gallery: GalleryStore, recipe: Recipe, progress: Progress = silent
) -> list[ModelStatus]:
    """Fit a method afresh for each cohort that it can run on, and remember the recipe.

    A run that is cancelled or fails leaves all the previous models in place.
    """
    with gallery.reading() as session:
        plans = _plans(gallery, session, recipe, list_members(session))
        obstacles = [plan.status(session).obstacle for plan in plans]
    if all(obstacles):
        raise StatureError("; ".join(obstacles) or NOBODY_ENROLLED)
    runnable = [plan for plan, obstacle in zip(plans, obstacles, strict=True) if not obstacle]
    fits = [_fit(gallery, plan, progress) for plan in runnable]
    with METHODS.blame(recipe.identifier.name):
        chosen = {fitted.skeleton: model.chosen() for model, fitted in fits}
    with gallery.writing() as session:
        for _, fitted in fits:
            store_model(session, fitted)
        write_recipe(session, recipe)
        return [
            replace(plan.status(session), chosen=chosen.get(plan.skeleton, {})) for plan in plans
        ]


def current_model(
    gallery: GalleryStore, method: str, skeleton: Skeleton, progress: Progress = silent
) -> Model:
    """The stored model for these joints, fitted first if it is missing or out of date."""
    with gallery.reading() as session:
        members = members_with(list_members(session, skeleton.layout), skeleton)
        plan = _Plan.of(session, read_recipe(session, method), skeleton, members)
        plan.check()
        arrays = read_model_arrays(session, plan.key, plan.fingerprint)
    if arrays is not None:
        with METHODS.blame(method):
            return from_arrays(plan.fitted.identifier.model_type, arrays)
    model, fitted = _fit(gallery, plan, progress)
    if gallery.database.is_writable:
        with gallery.writing() as session:
            store_model(session, fitted)
    return model


def current_verifier(
    gallery: GalleryStore, skeleton: Skeleton, progress: Progress = silent
) -> VerifierModel:
    model = current_model(gallery, VERIFIER.name, skeleton, progress)
    assert isinstance(model, VerifierModel)
    return model


def _plans(
    gallery: GalleryStore, session: Transaction, recipe: Recipe, members: Sequence[Member]
) -> list[_Plan]:
    plans = []
    for cohort in form_cohorts(members, fewest_people=recipe.identifier.fewest_people):
        plan = _Plan.of(session, recipe, cohort.skeleton, cohort.members)
        adaptation = recipe.identifier.adaptation(cohort.skeleton)
        notes = [adaptation, describe_left_out(gallery, cohort.left_out)]
        plans.append(replace(plan, notes=[note for note in notes if note]))
    return plans


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _fit(gallery: GalleryStore, plan: _Plan, progress: Progress) -> tuple[Model, FittedModel]:
    started = time.perf_counter()
    identifier = plan.fitted.identifier
    with METHODS.blame(identifier.name):
        data = training_set(gallery, plan.members, plan.skeleton, identifier.extractors, progress)
    with gallery.reading() as session:
        data = replace(data, faces=read_crops(session, plan.faces))
    with METHODS.blame(identifier.name):
        model = identifier.train(data, plan.fitted.seed, progress)
        arrays = to_arrays(model)
    seconds = time.perf_counter() - started
    return model, FittedModel(
        plan.fitted,
        plan.skeleton,
        plan.fingerprint,
        plan.members,
        plan.faces,
        seconds,
        arrays,
    )
