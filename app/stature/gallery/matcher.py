"""From a recording to a decision: a method ranks, and the stranger check decides."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from stature.errors import StatureError
from stature.features import Sample
from stature.gallery.answers import Candidate, Identification
from stature.gallery.people import Person
from stature.identifiers import (
    Decision,
    Identifier,
    Model,
    Scores,
    Strictness,
    Verdict,
)
from stature.identifiers.fusion import FusionModel
from stature.identifiers.signature import SignatureModel
from stature.skeleton import Recording, Skeleton

CANDIDATES_KEPT = 10


@dataclass(frozen=True)
class Matcher:
    """Fitted models for one skeleton. It never touches the gallery, so any thread may use it."""

    identifier: Identifier
    skeleton: Skeleton
    model: Model
    verifier: SignatureModel
    strictness: Strictness
    people: Mapping[int, Person]

    def identify(
        self, recording: Recording, claimed: Person | None = None, allowance: float = 1.0
    ) -> Identification:
        """Check the person ranked first, or the one claimed.

        Args:
            allowance: The share of the allowance for strangers that this decision may spend.

        Raises:
            InsufficientDataError: If the recording holds too little.
        """
        if claimed and claimed.id not in self.model.people:
            raise StatureError(f"{claimed.label} has no {self.skeleton.layout.title} recordings")
        sample = Sample.of(recording, self.skeleton)
        scores = self.model.score(sample)
        subject = claimed.id if claimed else scores.best
        verdict = self._verify(sample, subject, allowance)
        figures = scores.evidence.items()
        return Identification(
            self.identifier.name,
            verdict,
            self.people[subject] if verdict.decision is Decision.MATCH else None,
            self._candidates(scores, including=(subject, verdict.rival)),
            claimed,
            {name: np.asarray(value).item() for name, value in figures if not np.ndim(value)},
            vars(self.identifier) | {"strictness": self.strictness},
            self.model.frame_weights(recording) if isinstance(self.model, FusionModel) else None,
        )

    def knows(self, person: Person) -> bool:
        return self.people.get(person.id) == person and person.id in self.model.people

    def _verify(self, sample: Sample, person_id: int, allowance: float) -> Verdict:
        check_body = partial(self.verifier.verify, sample, person_id, self.strictness)
        if isinstance(self.model, FusionModel):
            return self.model.verify(sample, person_id, self.strictness, check_body, allowance)
        return check_body(allowance)

    def _candidates(
        self, scores: Scores, including: tuple[int | None, ...]
    ) -> tuple[Candidate, ...]:
        order = scores.order
        kept = np.isin(scores.people[order], [each for each in including if each is not None])
        kept[:CANDIDATES_KEPT] = True
        personal = {name: value for name, value in scores.evidence.items() if np.ndim(value)}
        return tuple(
            Candidate(
                self.people[scores.people[index]],
                float(scores.values[index]),
                {name: float(values[index]) for name, values in personal.items()},
                None if scores.windows is None else scores.windows[:, index],
            )
            for index in order[kept].tolist()
        )
