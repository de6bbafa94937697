"""Score-level fusion: a weighted sum of one probability from the face and one from each link."""

import math
from dataclasses import dataclass, replace

import numpy as np

from stature.arrays import Floats
from stature.errors import InsufficientDataError
from stature.features import Sample
from stature.features.derived_joints import with_derived_joints
from stature.features.face_descriptors import PROBE_FACES, spread_evenly
from stature.features.links import LINKS, link_lengths, reliable_joints
from stature.identifiers.decision import Strictness
from stature.identifiers.fusion.face_check import (
    FaceCheck,
    log_share_reaching,
    stands_out,
    threshold,
)
from stature.identifiers.fusion.sparse import FaceDictionary
from stature.identifiers.fusion.weights import Unreliable, reliability_factors
from stature.identifiers.protocol import Evidence, Model, Scores
from stature.identifiers.softmax import softmax
from stature.skeleton import Bone, Recording

FACE_SHARE_OF_BUDGET = 0.5
"""The face's share of the false-accept budget, when both the person and the probe have one."""

_OVERRULED = -3.0
"""The most that a body's log ratio counts for, beside a face that is clearly someone else's."""
_MOST_FRAMES = 150
"""Bones keep their length, so more frames than these would only take longer."""
_CHANCE_OF_OVERRULING = 0.02
"""How often, at most, someone who has no faces is outranked by a chance face match."""


@dataclass(frozen=True, eq=False)
class FusionModel(Model):
    """One Gaussian per person and link, and the faces of those people who have any.

    Attributes:
        means: Link lengths in metres, shape (people, 14); `deviations` likewise.
        correlation: Between the links' lengths, over people, shape (14, 14).
        weights: Each link's share of the body's weight while it is reliable, shape (14,).
    """

    means: Floats
    deviations: Floats
    correlation: Floats
    weights: Floats
    unreliable: Unreliable
    face_weight: float
    dictionary: FaceDictionary
    check: FaceCheck

    @property
    def links(self) -> tuple[Bone, ...]:
        return LINKS

    @property
    def has_faces(self) -> bool:
        return len(self.dictionary.owners) > 0

    def link_statistics(self) -> tuple[Floats, Floats]:
        return self.correlation, self.weights

    def frame_weights(self, recording: Recording) -> Floats:
        """Each link's weight, shape (frames, 14). A fully tracked frame's weights sum to 1."""
        return self.weights * reliability_factors(
            reliable_joints(with_derived_joints(recording)), self.unreliable
        )

    def score(self, sample: Sample) -> Scores:
        """The paper's equation 1, averaged over the frames and scaled to sum to 1."""
        # Guessed joints are left in, because this method has its own rule for them.
        body, faces = (
            self._body(with_derived_joints(sample.faults.with_guesses)),
            self._faces(sample),
        )
        face = np.zeros_like(body)
        faces_used = len(faces) if self._can_compare(faces, body) else 0
        if faces_used:
            face = self.face_weight * np.mean([*map(self.dictionary.probabilities, faces)], axis=0)
            body = (1 - self.face_weight) * body
        total = face.sum() + body.sum()
        if not total:
            raise InsufficientDataError("no link of the body was tracked at both ends")
        evidence = {"face": face / total, "body": body / total, "faces": faces_used}
        return Scores(self.people, np.minimum((face + body) / total, 1), evidence=evidence)

    def reweigh(self, sample: Sample, evidence: Evidence) -> Evidence:
        """Add the face's evidence to the body's, so that either can earn a name."""
        faces = self._faces(sample)
        if not len(faces):
            return evidence
        counts, people = self.dictionary.face_counts, len(self.people)
        body = evidence.log_ratios + np.where(counts, math.log(1 - FACE_SHARE_OF_BUDGET), 0)
        similarity = self.check.similarity(self.dictionary, faces)
        if not stands_out(similarity):
            return replace(evidence, log_ratios=body)

        # The face's ratio is inverse to its false-match rate. It is just enough for a name where
        # that rate equals the face's budget, split over people and faces (Bonferroni).
        closest, standard = int(similarity.argmax()), Strictness.STANDARD
        budget = FACE_SHARE_OF_BUDGET / standard.one_in / people / counts[closest]
        surplus = math.log(budget) - log_share_reaching(similarity[closest])
        if surplus > 0:
            body = np.where(np.arange(people) == closest, body, np.minimum(body, _OVERRULED))
        face = standard.least_log_ratio(people) + surplus
        body[closest] = np.logaddexp(body[closest], face)
        if surplus > 0:
            return replace(evidence, log_ratios=body, source="the face fits", obstacle="")
        return replace(evidence, log_ratios=body)

    def _body(self, recording: Recording) -> Floats:
        """The links' weighted probabilities, shape (people,): 1 in all, less what is unreliable."""
        weights = self.frame_weights(recording)
        frames = spread_evenly(np.flatnonzero(weights.any(axis=1)).tolist(), _MOST_FRAMES)
        if not frames:
            return np.zeros(len(self.people))
        offsets = (link_lengths(recording)[frames, :, None] - self.means.T) / self.deviations.T
        probabilities = softmax(-0.5 * offsets**2 - np.log(self.deviations.T))
        shares = np.einsum("fl,flp->p", weights[frames], probabilities) / weights[frames].sum()
        return np.asarray(shares * weights.sum(axis=1).mean())

    def _faces(self, sample: Sample) -> Floats:
        return sample[PROBE_FACES]["descriptors"] if self.has_faces else np.empty(0)

    def _can_compare(self, faces: Floats, body: Floats) -> bool:
        """Whether there are faces, and reason to think that they are of someone who has faces.

        Sparse representation gives any face to one of those people, so it may overrule a body
        that points to someone else only when the similarity is too high for chance.
        """
        counts = self.dictionary.face_counts
        if not len(faces) or counts[body == body.max()].all():
            return bool(len(faces))
        similarity = self.check.similarity(self.dictionary, faces)
        return bool(similarity.max() >= threshold(_CHANCE_OF_OVERRULING, int(counts.sum())))
