"""Every method, by the name that users give it."""

from collections.abc import Mapping

from stature.errors import StatureError
from stature.identifiers.fusion import AllFeaturesFusion, Fusion, ReliableFeaturesFusion
from stature.identifiers.knn import NearestNeighbours
from stature.identifiers.networks import DeepNetwork, Perceptron
from stature.identifiers.protocol import Identifier
from stature.identifiers.settings import Value, configure
from stature.identifiers.signature import Signature
from stature.identifiers.svm import CostSvm, GaitFusion, NuSvm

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


def make_identifier(method: str, settings: Mapping[str, Value] | None = None) -> Identifier:
    if method.lower() not in METHODS:
        raise StatureError(f"there is no method '{method}'; choose from {', '.join(METHODS)}")
    return configure(METHODS[method.lower()], settings or {})
