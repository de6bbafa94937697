"""Methods that rank enrolled people, and the stranger check that decides whether to name one."""

from stature.identifiers.decision import Decision, Strictness, Verdict
from stature.identifiers.protocol import Identifier, Model, Scores, TrainingSet
from stature.identifiers.registry import DEFAULT_METHOD, METHODS, make_identifier

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Decision",
    "Identifier",
    "Model",
    "Scores",
    "Strictness",
    "TrainingSet",
    "Verdict",
    "make_identifier",
]
