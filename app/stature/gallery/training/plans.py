"""Everything that one model depends on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import itemgetter
from pathlib import Path
from typing import Self

import numpy as np

from stature.gallery.storage.faces import FaceKey, list_face_keys
from stature.gallery.storage.models import ModelKey
from stature.gallery.storage.preferences import Recipe, read_recipe, read_verifier
from stature.gallery.storage.recordings import Member
from stature.gallery.storage.store import Transaction
from stature.identifiers import METHODS
from stature.skeleton import Skeleton


@dataclass(frozen=True)
class Plan:
    """A method, and the recordings and faces to fit it on.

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
        if faces:
            people = {member.person_id for member in members}
            faces = [face for face in faces if face.person_id in people]
        verifier = read_verifier(session)
        if recipe.identifier == verifier.ranker:
            return cls(recipe, read_recipe(session, verifier.name), skeleton, members, faces)
        return cls(recipe, recipe, skeleton, members, faces)

    def check(self) -> None:
        _, people, _ = self._columns
        with METHODS.blame(self.recipe.identifier.name):
            self.recipe.identifier.check(self.skeleton, len(set(people)))

    @property
    def key(self) -> ModelKey:
        return ModelKey(self.fitted.identifier.name, self.skeleton)

    @cached_property
    def method_print(self) -> str:
        """A hash of the code's versions, the shipped files and the settings."""
        identifier = self.fitted.identifier
        versions = [
            identifier.version,
            *(each.version for each in identifier.extractors),
            *map(_digest, identifier.shipped_files),
        ]
        return _hash(repr((self.fitted, versions)))

    @cached_property
    def fingerprint(self) -> str:
        """`method_print`, and then a hash of the data."""
        keys, people, contents = self._columns
        numbers = np.array([keys, people], "<i4").tobytes().hex()
        return self.method_print + _hash(numbers + "".join(contents) + repr(self.faces))

    @cached_property
    def memberships(self) -> frozenset[tuple[int, int, str]]:
        """Each recording's id, person and content."""
        return frozenset(zip(*self._columns, strict=True))

    @cached_property
    def _columns(self) -> tuple[list[int], list[int], list[str]]:
        keys, people, contents = (list(map(itemgetter(at), self.members)) for at in range(3))
        return keys, people, contents


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
