"""What a method's model makes of the enrolled people: who is close, and who needs a walk."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np

from stature.arrays import Floats
from stature.features import Sample
from stature.gallery.records.enrolment import AMPLE_SECONDS, AMPLE_WALKS
from stature.gallery.records.person import Person
from stature.gallery.storage.features import load_samples
from stature.gallery.storage.people import people_by_id
from stature.gallery.storage.recordings import Member, list_members, list_recordings, load_recording
from stature.gallery.storage.store import GalleryStore
from stature.gallery.training.cohorts import members_with
from stature.gallery.training.fitting import ModelState, ModelStatus, current_model
from stature.identifiers import METHODS, Model, Scores
from stature.identifiers.closeness import closeness_between
from stature.progress import Progress, counted, silent
from stature.words import count_of

_PATIENCE_SECONDS = 1.5
"""Walks are scored in rounds of one for each person. None starts after this long."""
_MOST_PEOPLE = 1000


@dataclass(frozen=True)
class Standing:
    """One person as a model sees them.

    Attributes:
        closest: The other person whom it finds most like them, if it has scored them.
        closeness: See `closeness_between`.
        need: Why another walk would help, in words for the user; empty if nothing says so.
    """

    person: Person
    walks: int
    closest: Person | None
    closeness: float
    need: str


@dataclass(frozen=True, eq=False)
class Insight:
    """What one model learned.

    Attributes:
        model: None unless it is ready.
        standings: In the order of the people's ids.
        closeness: Shape (people, people); None without a model, or with too few or many people.
        scored: How many of the enrolled walks it rests on.
    """

    model: Model | None
    standings: Sequence[Standing]
    closeness: Floats | None = None
    scored: int = 0

    @property
    def labels(self) -> dict[int, str]:
        return {each.person.id: each.person.label for each in self.standings}


@dataclass
class _Scored:
    """One person's enrolled walks under a model."""

    scores: list[Floats] = field(default_factory=list)
    taken_for: list[int] = field(default_factory=list)
    insufficient: int = 0

    def add(self, scores: Scores | None, person: int) -> None:
        if scores is None:
            self.insufficient += 1
            return
        self.scores.append(scores.values)
        if scores.best != person:
            self.taken_for.append(scores.best)


def inspect_model(
    gallery: GalleryStore, status: ModelStatus, progress: Progress = silent
) -> Insight:
    """Score the enrolled walks with a model, if it is ready. Otherwise only count them."""
    method, skeleton = status.recipe.identifier.name, status.skeleton
    is_ready = status.state is ModelState.READY
    model = current_model(gallery, method, skeleton, progress) if is_ready else None
    walks: dict[int, list[Member]] = defaultdict(list)
    with gallery.reading() as session:
        people = people_by_id(session)
        for member in members_with(list_members(session, skeleton.layout), skeleton):
            walks[member.person_id].append(member)
    ids = sorted(walks)
    if model and model.people.tolist() != ids:  # the gallery changed meanwhile
        model = None

    scored: dict[int, _Scored] = defaultdict(_Scored)
    closeness = None
    if model and len(ids) <= _MOST_PEOPLE:
        scored = _score_walks(gallery, status, model, walks, progress)
        closeness = closeness_between([scored[person].scores for person in ids])

    seconds = {each.id: each.seconds for each in list_recordings(gallery)}
    standings = []
    for place, person in enumerate(ids):
        closest, nearness = None, np.nan
        if closeness is not None and np.isfinite(closeness[place]).any():
            other = int(np.nanargmax(closeness[place]))
            closest, nearness = people[ids[other]], float(closeness[place, other])
        lengths = [seconds.get(member.recording_id, 0) for member in walks[person]]
        need = _need(scored[person], lengths, people)
        standings.append(Standing(people[person], len(lengths), closest, nearness, need))
    tried = sum(len(each.scores) + each.insufficient for each in scored.values())
    return Insight(model, standings, closeness, tried)


def _score_walks(
    gallery: GalleryStore,
    status: ModelStatus,
    model: Model,
    walks: Mapping[int, Sequence[Member]],
    progress: Progress,
) -> dict[int, _Scored]:
    identifier, skeleton = status.recipe.identifier, status.skeleton
    scored: dict[int, _Scored] = defaultdict(_Scored)
    started = time.monotonic()
    for turn in zip_longest(*walks.values()):
        members = [member for member in turn if member]
        stored = load_samples(gallery, members, skeleton, identifier.extractors, progress)
        for place, member in enumerate(counted(members, "Scoring walks", progress)):
            # A model may read more of a probe than the features that it was fitted on.
            sample = Sample.of(load_recording(gallery, member.recording_id), skeleton)
            sample.features.update(stored[place].features)
            with METHODS.blame(identifier.name):
                [scores] = model.rank([sample])
            scored[member.person_id].add(scores, member.person_id)
        if time.monotonic() - started > _PATIENCE_SECONDS:
            break
    return scored


def _need(scored: _Scored, lengths: Sequence[float], people: Mapping[int, Person]) -> str:
    if scored.taken_for:
        rival = max(scored.taken_for, key=scored.taken_for.count)
        return f"{count_of(scored.taken_for.count(rival), 'walk')} taken for {people[rival].label}"
    if scored.insufficient:
        return f"too little to score in {count_of(scored.insufficient, 'walk')}"
    if len(lengths) < AMPLE_WALKS:
        return f"only {count_of(len(lengths), 'walk')}"
    return f"only {sum(lengths):.0f} s in all" if sum(lengths) < AMPLE_SECONDS else ""
