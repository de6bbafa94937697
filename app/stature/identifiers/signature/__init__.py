"""The default method, and the verifier that is built on the same signatures."""

from stature.identifiers.signature.method import Signature, SignatureVerifier

__all__ = ["Signature", "SignatureVerifier"]
