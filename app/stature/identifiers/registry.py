"""Every method, by the name that users give it."""

from collections.abc import Mapping

from stature.identifiers.protocol import Identifier, Model
from stature.identifiers.settings import Value, configure, list_settings
from stature.identifiers.signature import SignatureVerifier
from stature.identifiers.verifier import Verifier
from stature.plugins import Registry

DEFAULT_METHOD = "signature"
VERIFIER: Verifier = SignatureVerifier()

_PAPERS = ("knn", "dnn", "mlp", "svm", "nu-svm", "svm-fcm", "cwa", "rcwa-rf", "rcwa-af")


def _accept(name: str, kind: type[Identifier]) -> Identifier:
    """The method with its default settings, once all that a card needs is known to be there."""
    identifier = kind()
    if not isinstance(identifier, Identifier) or not issubclass(identifier.model_type, Model):
        raise TypeError("it must be an Identifier whose model_type is a Model")
    if identifier.name != name or name == VERIFIER.name:
        raise ValueError(f"its name must be its entry point's, and not '{VERIFIER.name}'")
    if not (identifier.title and identifier.summary and identifier.extractors):
        raise ValueError("it needs a title, a summary and extractors")
    for extractor in identifier.extractors:
        # Stored features go by name, so a clash would spoil another method's.
        compute = getattr(extractor.compute, "func", extractor.compute)
        if "." not in extractor.name and not compute.__module__.startswith("stature."):
            raise ValueError(f"name its extractor after its package: 'package.{extractor.name}'")
    if not isinstance(identifier.uses_faces, bool):
        raise TypeError("uses_faces must be True or False")
    list_settings(identifier)
    return identifier


METHODS = Registry("stature.identifiers", "method", _accept, (DEFAULT_METHOD, *_PAPERS))


def trainable() -> dict[str, Identifier]:
    """Whatever a gallery keeps settings and a model for: the methods, and the verifier."""
    return {**METHODS, VERIFIER.name: VERIFIER}


def faceless_methods() -> list[str]:
    """Those whose models surely hold no face. A plug-in's might, whatever it says now."""
    built_in = [name for name in METHODS.names if not METHODS.is_foreign(name)]
    return [VERIFIER.name, *(name for name in built_in if not METHODS[name].uses_faces)]


def make_identifier(method: str, settings: Mapping[str, Value] | None = None) -> Identifier:
    return configure(METHODS.require(method), settings or {})


def make_trainable(name: str, settings: Mapping[str, Value] | None = None) -> Identifier:
    """A method, or the verifier."""
    if name.lower() == VERIFIER.name:
        return make_verifier(settings)
    return make_identifier(name, settings)


def make_verifier(settings: Mapping[str, Value] | None = None) -> Verifier:
    return configure(VERIFIER, settings or {})
