"""Fitting methods on the gallery, and keeping what they learn."""

import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial

from stature.errors import StatureError
from stature.gallery.storage.faces import read_crops
from stature.gallery.storage.features import training_set
from stature.gallery.storage.models import (
    FittedModel,
    Training,
    read_model_arrays,
    read_training,
    store_model,
)
from stature.gallery.storage.preferences import Recipe, read_recipe, write_recipe
from stature.gallery.storage.recordings import Member, list_members
from stature.gallery.storage.store import ErasedMeanwhileError, GalleryStore, Topic, Transaction
from stature.gallery.training.cohorts import describe_left_out, form_cohorts, members_with
from stature.gallery.training.plans import Plan
from stature.gallery.training.updating import can_update, hold_verifier, updated_verifier
from stature.identifiers import METHODS, VERIFIER, Model, VerifierModel, make_trainable, trainable
from stature.identifiers.search import Choice
from stature.named_arrays import from_arrays, to_arrays
from stature.progress import Progress, Step, silent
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
                _status(gallery, session, plan)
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
        obstacles = [_status(gallery, session, plan).obstacle for plan in plans]
    if all(obstacles):
        raise StatureError("; ".join(obstacles) or NOBODY_ENROLLED)
    runnable = [plan for plan, obstacle in zip(plans, obstacles, strict=True) if not obstacle]
    fits = [_fit(gallery, plan, progress) for plan in runnable]
    with METHODS.blame(recipe.identifier.name):
        chosen = {fitted.skeleton: model.chosen() for model, fitted in fits}
    with gallery.writing(Topic.MODELS) as session:
        for _, fitted in fits:
            store_model(session, fitted)
        write_recipe(session, recipe)
        return [
            replace(_status(gallery, session, plan), chosen=chosen.get(plan.skeleton, {}))
            for plan in plans
        ]


def current_model(
    gallery: GalleryStore, method: str, skeleton: Skeleton, progress: Progress = silent
) -> Model:
    """The stored model for these joints, fitted first if it is missing or out of date."""
    while True:
        with suppress(ErasedMeanwhileError):
            if model := _stored_or_fitted(gallery, method, skeleton, progress, fits=False):
                return model
            # Another station may be fitting this very model, and then it is soon there to load.
            is_quick = not make_trainable(method).slow
            waiting = partial(progress, Step("Waiting for another station"))
            with (
                gallery.database.turn_to_fit(waiting)
                if is_quick and gallery.database.may_change
                else nullcontext()
            ):
                if model := _stored_or_fitted(gallery, method, skeleton, progress, fits=True):
                    return model


def current_verifier(
    gallery: GalleryStore, skeleton: Skeleton, progress: Progress = silent
) -> VerifierModel:
    model = current_model(gallery, VERIFIER.name, skeleton, progress)
    assert isinstance(model, VerifierModel)
    return model


def _plans(
    gallery: GalleryStore, session: Transaction, recipe: Recipe, members: Sequence[Member]
) -> list[Plan]:
    plans = []
    for cohort in form_cohorts(members, fewest_people=recipe.identifier.fewest_people):
        plan = Plan.of(session, recipe, cohort.skeleton, cohort.members)
        adaptation = recipe.identifier.adaptation(cohort.skeleton)
        notes = [adaptation, describe_left_out(gallery, cohort.left_out)]
        plans.append(replace(plan, notes=[note for note in notes if note]))
    return plans


def _status(gallery: GalleryStore, session: Transaction, plan: Plan) -> ModelStatus:
    try:
        plan.check()
    except StatureError as error:
        return ModelStatus(plan.recipe, plan.skeleton, ModelState.UNAVAILABLE, str(error))
    training = read_training(session, plan.key)
    state = ModelState.OUT_OF_DATE if training else ModelState.UNTRAINED
    if (training and training.fingerprint == plan.fingerprint) or can_update(
        gallery, plan, training
    ):
        state = ModelState.READY
    obstacle = plan.fitted.identifier.fitting_obstacle
    if obstacle and state is not ModelState.READY:
        return ModelStatus(plan.recipe, plan.skeleton, ModelState.UNAVAILABLE, obstacle)
    notes = [*plan.notes, obstacle] if obstacle else plan.notes
    return ModelStatus(plan.recipe, plan.skeleton, state, training=training, notes=notes)


def _stored_or_fitted(
    gallery: GalleryStore, method: str, skeleton: Skeleton, progress: Progress, *, fits: bool
) -> Model | None:
    with gallery.reading() as session:
        members = members_with(list_members(session, skeleton.layout), skeleton)
        plan = Plan.of(session, read_recipe(session, method), skeleton, members)
    plan.check()
    if updated := updated_verifier(gallery, plan, progress):
        return updated
    with gallery.reading() as session:
        arrays = read_model_arrays(session, plan.key, plan.fingerprint)
    if arrays is not None:
        with METHODS.blame(method):
            return from_arrays(plan.fitted.identifier.model_type, arrays)
    if not fits:
        return None
    model, fitted = _fit(gallery, plan, progress)
    if gallery.database.may_change:
        with gallery.writing(Topic.MODELS) as session:
            store_model(session, fitted)
    return model


def _fit(gallery: GalleryStore, plan: Plan, progress: Progress) -> tuple[Model, FittedModel]:
    started = time.perf_counter()
    identifier = plan.fitted.identifier
    with METHODS.blame(identifier.name), identifier.trainer() as train:
        data = training_set(gallery, plan.members, plan.skeleton, identifier.extractors, progress)
        with gallery.reading() as session:
            data = replace(data, faces=read_crops(session, plan.faces))
        model = train(data, plan.fitted.seed, progress)
        arrays = to_arrays(model)
    seconds = time.perf_counter() - started
    hold_verifier(gallery, plan, model)
    return model, FittedModel(
        plan.fitted,
        plan.skeleton,
        plan.fingerprint,
        plan.members,
        plan.faces,
        seconds,
        arrays,
    )
