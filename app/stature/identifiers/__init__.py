"""Methods that rank enrolled people, and the verifier that decides whether to name one."""

from stature.identifiers.decision import Decision, Strictness, Verdict
from stature.identifiers.open_set import Ruling, rank_then_decide
from stature.identifiers.protocol import Evidence, Identifier, Model, Scores, TrainingSet
from stature.identifiers.registry import (
    DEFAULT_METHOD,
    METHODS,
    VERIFIER,
    make_identifier,
    make_trainable,
    make_verifier,
    trainable,
)
from stature.identifiers.settings import setting
from stature.identifiers.verifier import Verifier, VerifierModel

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "VERIFIER",
    "Decision",
    "Evidence",
    "Identifier",
    "Model",
    "Ruling",
    "Scores",
    "Strictness",
    "TrainingSet",
    "Verdict",
    "Verifier",
    "VerifierModel",
    "make_identifier",
    "make_trainable",
    "make_verifier",
    "rank_then_decide",
    "setting",
    "trainable",
]
