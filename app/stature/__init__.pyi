from .api.evaluation import EvaluateResult, evaluate
from .api.gait import GaitResult, gait
from .api.gallery import Gallery
from .api.reading import read, recording_from_arrays
from .api.results import EnrollResult, IdentifyResult
from .api.tables import Results
from .errors import FileError, StatureError, StatureWarning
from .skeleton import Recording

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
