"""Enrol people from Kinect skeleton recordings and recognise them, from files or live.

These names are the public API. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stature.api.evaluation import EvaluateResult, evaluate
    from stature.api.gait import GaitResult, gait
    from stature.api.gallery import Gallery
    from stature.api.reading import read, recording_from_arrays
    from stature.api.results import EnrollResult, IdentifyResult
    from stature.api.tables import Results
    from stature.errors import FileError, StatureError, StatureWarning
    from stature.skeleton import Recording

__all__ = [
    "EnrollResult",
    "EvaluateResult",
    "FileError",
    "GaitResult",
    "Gallery",
    "IdentifyResult",
    "Recording",
    "Results",
    "StatureError",
    "StatureWarning",
    "evaluate",
    "gait",
    "read",
    "recording_from_arrays",
]

_HOMES = {
    "api.evaluation": ("EvaluateResult", "evaluate"),
    "api.gait": ("GaitResult", "gait"),
    "api.gallery": ("Gallery",),
    "api.reading": ("read", "recording_from_arrays"),
    "api.results": ("EnrollResult", "IdentifyResult"),
    "api.tables": ("Results",),
    "errors": ("FileError", "StatureError", "StatureWarning"),
    "skeleton": ("Recording",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"stature.{module}"), name)
    raise AttributeError(f"module 'stature' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
