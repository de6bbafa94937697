"""The default method, whose model is also the stranger check that every method shares."""

from stature.identifiers.signature.method import Signature
from stature.identifiers.signature.model import Doubt, SignatureModel

__all__ = ["Doubt", "Signature", "SignatureModel"]
