"""Keeping the shipped prior out of evaluations on the recordings that it was fitted on."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from stature.evaluation.dataset import Dataset
from stature.identifiers import Identifier
from stature.identifiers.signature import Signature
from stature.identifiers.signature.population import shipped_population

AnyIdentifier = TypeVar("AnyIdentifier", bound=Identifier)

PRIOR_WITHHELD = (
    "signature and the stranger check ran without their prior, "
    "which was fitted on some of these recordings"
)


def prior_has_seen(dataset: Dataset) -> bool:
    hashes = [walk.sample.content_hash.encode() for walk in dataset.walks]
    return bool(np.isin(hashes, shipped_population().hashes).any())


def made_fair(identifier: AnyIdentifier, dataset: Dataset) -> AnyIdentifier:
    """The identifier, without the prior if that would flatter it on this dataset."""
    if isinstance(identifier, Signature) and prior_has_seen(dataset):
        return replace(identifier, prior=False)
    return identifier
