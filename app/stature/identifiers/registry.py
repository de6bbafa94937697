"""Every method, by the name that users give it."""

from collections.abc import Mapping

from stature.errors import StatureError
from stature.identifiers.fusion import AllFeaturesFusion, Fusion, ReliableFeaturesFusion
from stature.identifiers.knn import NearestNeighbours
from stature.identifiers.networks import DeepNetwork, Perceptron
from stature.identifiers.protocol import Identifier
from stature.identifiers.settings import Value, configure
from stature.identifiers.signature import Signature, SignatureVerifier
from stature.identifiers.svm import CostSvm, GaitFusion, NuSvm
from stature.identifiers.verifier import Verifier

_IN_ORDER_SHOWN: tuple[Identifier, ...] = (
    Signature(),
    NearestNeighbours(),
    DeepNetwork(),
    Perceptron(),
    CostSvm(),
    NuSvm(),
    GaitFusion(),
    Fusion(),
    ReliableFeaturesFusion(),
    AllFeaturesFusion(),
)  # fmt: skip

METHODS = {identifier.name: identifier for identifier in _IN_ORDER_SHOWN}
DEFAULT_METHOD = _IN_ORDER_SHOWN[0].name
VERIFIER: Verifier = SignatureVerifier()
TRAINABLE = METHODS | {VERIFIER.name: VERIFIER}
"""Whatever a gallery keeps settings and a model for."""


def make_identifier(method: str, settings: Mapping[str, Value] | None = None) -> Identifier:
    if method.lower() not in METHODS:
        raise StatureError(f"there is no method '{method}'; choose from {', '.join(METHODS)}")
    return configure(METHODS[method.lower()], settings or {})


def make_trainable(name: str, settings: Mapping[str, Value] | None = None) -> Identifier:
    """A method, or the verifier."""
    if name.lower() == VERIFIER.name:
        return make_verifier(settings)
    return make_identifier(name, settings)


def make_verifier(settings: Mapping[str, Value] | None = None) -> Verifier:
    return configure(VERIFIER, settings or {})
