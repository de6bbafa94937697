"""Fitting methods on the gallery, and keeping what they learn."""

import hashlib
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Self

from sqlalchemy import ColumnElement, and_, delete, insert, select
from sqlalchemy.orm import Session

from stature.errors import InsufficientDataError, StatureError
from stature.gallery.cohorts import describe_left_out, form_cohorts, list_members, members_with
from stature.gallery.crops import FaceKey, list_face_keys, read_crops
from stature.gallery.preferences import Recipe, read_recipe, read_verifier, write_recipe
from stature.gallery.recordings import Member, encode_joints
from stature.gallery.samples import enrolled_ids, training_set
from stature.gallery.store import Gallery
from stature.identifiers import TRAINABLE, VERIFIER, Model, VerifierModel
from stature.named_arrays import from_arrays, to_arrays
from stature.progress import Progress, silent
from stature.skeleton import Skeleton
from stature.words import count_of
from stature_db.tables import ModelRow, SeenRow

NOBODY_ENROLLED = "nobody is enrolled in this gallery yet"


class State(StrEnum):
    READY = "ready"
    OUT_OF_DATE = "out of date"
    UNTRAINED = "not trained"
    UNAVAILABLE = "cannot run"


@dataclass(frozen=True)
class Training:
    """What a stored model was fitted on."""

    people: int
    recordings: int
    seconds: float
    finished_at: datetime


@dataclass(frozen=True)
class ModelStatus:
    """One method's standing for one of the gallery's cohorts.

    Attributes:
        notes: The joints that it makes do without, and the recordings that it leaves out.
    """

    recipe: Recipe
    skeleton: Skeleton
    state: State
    obstacle: str = ""
    training: Training | None = None
    notes: Sequence[str] = ()

    @property
    def summary(self) -> str:
        return "; ".join([self._standing, *self.notes])

    @property
    def _standing(self) -> str:
        if self.training is None:
            return self.obstacle or "it will be fitted when first used"
        fitted = (
            f"fitted on {count_of(self.training.recordings, 'recording')} of "
            f"{count_of(self.training.people, 'person')} in {self.training.seconds:.1f} s, "
            f"on {self.training.finished_at.astimezone():%Y-%m-%d at %H:%M}"
        )
        return fitted if self.state is State.READY else f"{fitted}; the gallery has changed since"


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
        cls, session: Session, recipe: Recipe, skeleton: Skeleton, members: Sequence[Member]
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
        self.recipe.identifier.check(self.skeleton, people)

    @property
    def key(self) -> ColumnElement[bool]:
        return and_(
            ModelRow.method == self.fitted.identifier.name,
            ModelRow.layout == self.skeleton.layout.name,
            ModelRow.joints == encode_joints(self.skeleton),
        )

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

    def status(self, session: Session) -> ModelStatus:
        try:
            self.check()
        except InsufficientDataError as error:
            return ModelStatus(self.recipe, self.skeleton, State.UNAVAILABLE, str(error))
        row = session.scalar(select(ModelRow).where(self.key))
        if row is None:
            return ModelStatus(self.recipe, self.skeleton, State.UNTRAINED, notes=self.notes)
        state = State.READY if row.fingerprint == self.fingerprint else State.OUT_OF_DATE
        training = Training(row.people, row.recordings, row.training_seconds, row.created_at)
        return ModelStatus(self.recipe, self.skeleton, state, training=training, notes=self.notes)


def overall_state(statuses: Iterable[ModelStatus]) -> State:
    """A method's state over all layouts: the least ready among those that it can run on."""
    states = {status.state for status in statuses}
    order = (State.OUT_OF_DATE, State.UNTRAINED, State.READY)
    return next((state for state in order if state in states), State.UNAVAILABLE)


def model_statuses(
    gallery: Gallery, methods: Iterable[str] = TRAINABLE
) -> dict[str, list[ModelStatus]]:
    """For each method, its standing for each cohort of enrolled recordings."""
    with gallery.reading() as session:
        members = list_members(session)
        return {
            method: [
                plan.status(session)
                for plan in _plans(gallery, session, read_recipe(session, method), members)
            ]
            for method in methods
        }


def train(gallery: Gallery, recipe: Recipe, progress: Progress = silent) -> list[ModelStatus]:
    """Fit a method afresh for each cohort that it can run on, and remember the recipe.

    A run that is cancelled or fails leaves all the previous models in place.
    """
    with gallery.reading() as session:
        plans = _plans(gallery, session, recipe, list_members(session))
        obstacles = [plan.status(session).obstacle for plan in plans]
    if all(obstacles):
        raise StatureError("; ".join(obstacles) or NOBODY_ENROLLED)
    runnable = [plan for plan, obstacle in zip(plans, obstacles, strict=True) if not obstacle]
    rows = [_fit(gallery, plan, progress)[1] for plan in runnable]
    with gallery.writing() as session:
        for plan, row in zip(runnable, rows, strict=True):
            _store(session, plan, row)
        write_recipe(session, recipe)
        return [plan.status(session) for plan in plans]


def current_model(
    gallery: Gallery, method: str, skeleton: Skeleton, progress: Progress = silent
) -> Model:
    """The stored model for these joints, fitted first if it is missing or out of date."""
    with gallery.reading() as session:
        members = members_with(list_members(session, skeleton.layout), skeleton)
        plan = _Plan.of(session, read_recipe(session, method), skeleton, members)
        plan.check()
        is_current = ModelRow.fingerprint == plan.fingerprint
        arrays = session.scalar(select(ModelRow.arrays).where(plan.key, is_current))
    if arrays is not None:
        return from_arrays(plan.fitted.identifier.model_type, arrays)
    model, row = _fit(gallery, plan, progress)
    if gallery.database.is_writable:
        with gallery.writing() as session:
            _store(session, plan, row)
    return model


def current_verifier(
    gallery: Gallery, skeleton: Skeleton, progress: Progress = silent
) -> VerifierModel:
    model = current_model(gallery, VERIFIER.name, skeleton, progress)
    assert isinstance(model, VerifierModel)
    return model


def _plans(
    gallery: Gallery, session: Session, recipe: Recipe, members: Sequence[Member]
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


def _fit(gallery: Gallery, plan: _Plan, progress: Progress) -> tuple[Model, ModelRow]:
    started = time.perf_counter()
    identifier = plan.fitted.identifier
    data = training_set(gallery, plan.members, plan.skeleton, identifier.extractors, progress)
    with gallery.reading() as session:
        data = replace(data, faces=read_crops(session, plan.faces))
    model = identifier.train(data, plan.fitted.seed, progress)
    return model, ModelRow(
        method=identifier.name,
        layout=plan.skeleton.layout.name,
        joints=encode_joints(plan.skeleton),
        settings=asdict(identifier),
        seed=plan.fitted.seed,
        fingerprint=plan.fingerprint,
        people=len(data.people),
        recordings=len(plan.members),
        training_seconds=time.perf_counter() - started,
        arrays=to_arrays(model),
    )


def _store(session: Session, plan: _Plan, row: ModelRow) -> None:
    seen = [member.recording_id for member in plan.members]
    if not enrolled_ids(session).issuperset(seen):
        raise StatureError("recordings were erased during training, so the model was not kept")
    if not set(list_face_keys(session)).issuperset(plan.faces):
        raise StatureError("faces were erased during training, so the model was not kept")
    session.execute(delete(ModelRow).where(plan.key))
    session.add(row)
    session.flush()
    links = [{"model_id": row.id, "recording_id": recording_id} for recording_id in seen]
    session.connection().execute(insert(SeenRow), links)
