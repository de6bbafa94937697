"""Sparse-representation classification (Wright et al. 2009) of face descriptors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stature.arrays import Floats, Integers, Pixels
from stature.features.face_descriptors import (
    DESCRIPTOR_LENGTH,
    describe_face,
    spread_evenly,
    unit_length,
)
from stature.identifiers.softmax import softmax
from stature.progress import Progress, counted, silent

MOST_FACES_PER_PERSON = 40

_SHORTLIST = 100
"""Only so many of the nearest atoms take part, which bounds the cost in a large gallery."""
_SPARSITY = 0.02
_ADMM_STEPS, _ADMM_PENALTY = 40, 0.5
_RESIDUAL_TEMPERATURE = 0.025


@dataclass(frozen=True, eq=False)
class FaceDictionary:
    """The descriptor of every enrolled face and of its mirror image.

    Attributes:
        atoms: In half precision, shape (faces, 2, length).
        owners: Each face's person, as a position among the model's people, shape (faces,).
        people: How many people the model has, with faces or without.
    """

    atoms: Floats
    owners: Integers
    people: int

    @classmethod
    def fit(
        cls, crops: Mapping[int, Sequence[Pixels]], people: int, progress: Progress = silent
    ) -> Self:
        """Build it from each person's face crops, keyed by their position among the people."""
        atoms, owners = [], []
        for owner in counted(crops, "Describing faces", progress):
            for crop in spread_evenly(crops[owner], MOST_FACES_PER_PERSON):
                atoms.append([describe_face(crop)[0], describe_face(crop[:, ::-1])[0]])
                owners.append(owner)
        stacked = np.array(atoms, np.float16).reshape(-1, 2, DESCRIPTOR_LENGTH)
        return cls(stacked, np.array(owners, np.int32), people)

    @cached_property
    def face_counts(self) -> Integers:
        """How many faces each person has, shape (people,)."""
        return np.bincount(self.owners, minlength=self.people)

    def distances(self, face: Floats) -> Floats:
        """A face's least distance to each enrolled one; from (framings, length) to (faces,)."""
        cosines = self._cosines(face).reshape(-1, 2).max(axis=1)
        return np.asarray(np.sqrt(np.maximum(2 - 2 * cosines, 1e-6)))

    def probabilities(self, face: Floats) -> Floats:
        """How likely a face is to be each person's, given that it is enrolled, shape (people,)."""
        residuals = np.where(self.face_counts, self._residuals(face), np.inf)
        return softmax(-residuals / _RESIDUAL_TEMPERATURE)

    def _residuals(self, face: Floats) -> Floats:
        """Each person's residual when the face is rebuilt from their atoms alone; (people,)."""
        nearest = np.argsort(-self._cosines(face))[:_SHORTLIST]
        atoms, framings = (unit_length(rows - self._mean) for rows in (self._rows[nearest], face))
        gram, overlaps, owners = atoms @ atoms.T, framings @ atoms.T, self.owners[nearest // 2]
        codes = sparse_codes(gram, overlaps)
        # |y - Ax|² = 1 - 2 x·Aᵀy + xᵀAᵀAx, summed atom by atom within each person.
        changes = codes * (codes @ (gram * (owners == owners[:, None])) - 2 * overlaps)
        squares = [1 + np.bincount(owners, change, self.people) for change in changes]
        return np.asarray(np.sqrt(np.maximum(np.min(squares, axis=0), 0)))

    def _cosines(self, face: Floats) -> Floats:
        return np.asarray((face @ self._rows.T).max(axis=0))

    @cached_property
    def _rows(self) -> Floats:
        return unit_length(self.atoms.reshape(-1, DESCRIPTOR_LENGTH).astype(np.float32))

    @cached_property
    def _mean(self) -> Floats:
        return np.asarray(self._rows.mean(axis=0))


def sparse_codes(gram: Floats, overlaps: Floats, sparsity: float = _SPARSITY) -> Floats:
    """For each signal y, the x ≥ 0 that minimises ½|y − Ax|² + sparsity·|x|₁, found by ADMM.

    Args:
        gram: AᵀA, shape (atoms, atoms).
        overlaps: Aᵀy for each signal, shape (signals, atoms). The codes have the same shape.
    """
    inverse = np.linalg.inv(gram + _ADMM_PENALTY * np.eye(len(gram)))
    codes, dual = np.zeros((2, *overlaps.shape))
    for _ in range(_ADMM_STEPS):
        proposal = (overlaps + _ADMM_PENALTY * (codes - dual)) @ inverse + dual
        codes = np.maximum(proposal - sparsity / _ADMM_PENALTY, 0)
        dual = proposal - codes
    return np.asarray(codes)
