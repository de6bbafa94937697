"""From a recording to an answer about people, with fitted models."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from stature.errors import StatureError
from stature.features import Sample
from stature.gallery.answers import Candidate, Identification
from stature.gallery.people import Person, id_of
from stature.identifiers import (
    Decision,
    Identifier,
    Model,
    Ruling,
    Strictness,
    VerifierModel,
    rank_then_decide,
)
from stature.skeleton import Recording, Skeleton

CANDIDATES_KEPT = 10


@dataclass(frozen=True)
class Matcher:
    """Fitted models for one skeleton. It never touches the gallery, so any thread may use it."""

    identifier: Identifier
    skeleton: Skeleton
    model: Model
    verifier: VerifierModel
    strictness: Strictness
    people: Mapping[int, Person]

    def identify(
        self, recording: Recording, claimed: Person | None = None, budget: float = 1.0
    ) -> Identification:
        """Check the person ranked first, or the one claimed; see `rank_then_decide`.

        Raises:
            InsufficientDataError: If the recording holds too little.
        """
        if claimed and claimed.id not in self.model.people:
            raise StatureError(f"{claimed.label} has no {self.skeleton.layout.title} recordings")
        ruling = rank_then_decide(
            Sample.of(recording, self.skeleton),
            self.model,
            self.verifier,
            self.strictness,
            claimed=id_of(claimed),
            budget=budget,
        )
        figures = ruling.scores.evidence.items()
        return Identification(
            self.identifier.name,
            ruling.verdict,
            self.people[ruling.subject] if ruling.verdict.decision is Decision.MATCH else None,
            self._candidates(ruling),
            claimed,
            {name: np.asarray(value).item() for name, value in figures if not np.ndim(value)},
            vars(self.identifier) | {"strictness": self.strictness},
            self.model.frame_weights(recording),
        )

    def knows(self, person: Person) -> bool:
        return self.people.get(person.id) == person and person.id in self.model.people

    def _candidates(self, ruling: Ruling) -> tuple[Candidate, ...]:
        """The method's first ten, and whoever else the verdict turns on."""
        scores, order = ruling.scores, ruling.scores.order
        likeliest = scores.people[ruling.chances.argmax()]
        needed = [ruling.subject, likeliest, *filter(None, [ruling.verdict.rival])]
        kept = np.isin(scores.people[order], needed)
        kept[:CANDIDATES_KEPT] = True
        personal = {name: value for name, value in scores.evidence.items() if np.ndim(value)}
        return tuple(
            Candidate(
                self.people[scores.people[index]],
                float(scores.values[index]),
                float(ruling.chances[index]),
                {name: float(values[index]) for name, values in personal.items()},
                None if scores.windows is None else scores.windows[:, index],
            )
            for index in order[kept].tolist()
        )
