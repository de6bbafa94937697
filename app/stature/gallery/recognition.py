"""From a recording to a decision: a method ranks, and the stranger check decides."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stature.arrays import Floats
from stature.errors import InsufficientDataError, StatureError
from stature.features import Sample
from stature.features.links import LINKS
from stature.gallery.crops import list_face_keys
from stature.gallery.models import NOBODY_ENROLLED, current_model
from stature.gallery.people import Person, people_by_id
from stature.gallery.preferences import load_preferences, load_recipe
from stature.gallery.recordings import enrolled_skeletons
from stature.gallery.samples import list_members
from stature.gallery.store import Gallery
from stature.identifiers import Decision, Model, Scores, Strictness, Verdict
from stature.progress import Progress, silent
from stature.skeleton import Bone, Recording, Skeleton
from stature.skeleton.quality import check_identifiable
from stature.words import sentence

CANDIDATES_KEPT = 10


@dataclass(frozen=True)
class Candidate:
    """A person's score from 0 to 1, the method's figures for them, and the score per window."""

    person: Person
    score: float
    evidence: Mapping[str, float] = field(default_factory=dict)
    windows: Floats | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Identification:
    """The answer for one body. `person` is set for a match and for nothing else."""

    method: str
    verdict: Verdict
    person: Person | None = None
    candidates: tuple[Candidate, ...] = ()
    claimed: Person | None = None
    evidence: Mapping[str, Any] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    link_weights: Floats | None = field(default=None, compare=False)
    """For a method that weighs the body's links, their weights in each frame: (frames, 14)."""

    def weights_in(self, frame: int) -> dict[Bone, float]:
        if self.link_weights is None:
            return {}
        return dict(zip(LINKS, self.link_weights[frame].tolist(), strict=True))

    @property
    def decision(self) -> Decision:
        return self.verdict.decision

    @property
    def headline(self) -> str:
        if self.person:
            return self.person.label
        if self.decision is Decision.INSUFFICIENT:
            return "Not enough to tell"
        return f"Not confirmed as {self.claimed.label}" if self.claimed else "Unknown"

    @property
    def explanation(self) -> str:
        return sentence(self.verdict.reason)

    @property
    def figures(self) -> dict[str, str]:
        """The stranger check's figures and the method's, as text by title."""
        check = {"check score": self.verdict.score, "check threshold": self.verdict.threshold}
        return {
            name.replace("_", " ").capitalize(): f"{value:.3g}"
            if isinstance(value, float)
            else str(value)
            for name, value in {**self.evidence, **check}.items()
            if value is not None
        }


@dataclass(frozen=True)
class Matcher:
    """Fitted models for one skeleton. It never touches the gallery, so any thread may use it."""

    method: str
    skeleton: Skeleton
    model: Model
    strictness: Strictness
    people: Mapping[int, Person]

    def identify(
        self, recording: Recording, claimed: Person | None = None, allowance: float = 1.0
    ) -> Identification:
        """Raises `InsufficientDataError` if the recording holds too little."""
        if claimed and claimed.id not in self.model.people:
            raise StatureError(f"{claimed.label} has no {self.skeleton.layout.title} recordings")
        sample = Sample.of(recording, self.skeleton)
        scores = self.model.score(sample)
        verdict = Verdict(Decision.UNKNOWN, "A ranking alone names nobody")
        return Identification(
            self.method, verdict, None, self._candidates(scores), claimed, _general_evidence(scores)
        )

    def _candidates(self, scores: Scores) -> tuple[Candidate, ...]:
        personal = {name: value for name, value in scores.evidence.items() if np.ndim(value)}
        return tuple(
            Candidate(
                self.people[scores.people[index]],
                float(scores.values[index]),
                {name: float(values[index]) for name, values in personal.items()},
                None if scores.windows is None else scores.windows[:, index],
            )
            for index in scores.order[:CANDIDATES_KEPT]
        )


class Recogniser:
    """Identifies recordings against the gallery as it stands when each skeleton is first met."""

    def __init__(
        self, gallery: Gallery, method: str | None = None, strictness: Strictness | None = None
    ) -> None:
        preferences = load_preferences(gallery)
        self.gallery = gallery
        self.identifier = load_recipe(gallery, method or preferences.method).identifier
        self.strictness = strictness or preferences.strictness
        with gallery.reading() as session:
            self._enrolled = enrolled_skeletons(session)
            self.uses_faces = self.identifier.uses_faces and bool(list_face_keys(session))
        if not self._enrolled:
            raise StatureError(NOBODY_ENROLLED)
        self._matchers: dict[Skeleton, Matcher] = {}

    def identify(
        self, recording: Recording, claimed: Person | None = None, progress: Progress = silent
    ) -> Identification:
        """Name the person, or with `claimed`, check that it is them.

        Raises:
            StatureError: If the gallery has nothing to compare this recording with.
        """
        try:
            check_identifiable(recording)
            return self.matcher(recording.skeleton, progress).identify(recording, claimed)
        except InsufficientDataError as error:
            verdict = Verdict(Decision.INSUFFICIENT, str(error))
            return Identification(self.identifier.name, verdict, claimed=claimed)

    def matcher(self, skeleton: Skeleton, progress: Progress = silent) -> Matcher:
        """Models on the joints that the probe and the gallery share, fitted if need be."""
        if skeleton not in self._matchers:
            shared = skeleton & self._comparable(skeleton)
            with self.gallery.reading() as session:
                people = people_by_id(session)
            model = current_model(self.gallery, self.identifier.name, shared, progress)
            self._matchers[skeleton] = Matcher(
                self.identifier.name, shared, model, self.strictness, people
            )
        return self._matchers[skeleton]

    def _comparable(self, skeleton: Skeleton) -> Skeleton:
        """The gallery's joints in this layout, provided that the method can run on them."""
        enrolled = self._enrolled.get(skeleton.layout.name)
        if enrolled is None:
            others = " and ".join(each.layout.title for each in self._enrolled.values())
            raise StatureError(
                f"its skeleton is {skeleton.layout.title}, but the gallery holds only {others}. "
                "Sensors place joints differently, so enrol people with this one first"
            )
        with self.gallery.reading() as session:
            people = {member.person_id for member in list_members(session, skeleton.layout)}
        try:
            self.identifier.check(enrolled, len(people))
        except InsufficientDataError as error:
            # The gallery falls short here, not the probe.
            raise StatureError(str(error)) from error
        return enrolled


def _general_evidence(scores: Scores) -> dict[str, Any]:
    return {
        name: np.asarray(value).item()
        for name, value in scores.evidence.items()
        if not np.ndim(value)
    }
