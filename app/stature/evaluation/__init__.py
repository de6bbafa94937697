"""Cross-validation of methods on recordings, outside any gallery."""

from stature.evaluation.comparison import compare, sweep
from stature.evaluation.dataset import Dataset, Key, Walk, training_set
from stature.evaluation.folder import Folder, load_folder
from stature.evaluation.folds import Fold, Split, split_by_recording
from stature.evaluation.kgbd import split_kgbd_160
from stature.evaluation.open_set import evaluate_open_set
from stature.evaluation.open_set_results import OpenSetResult
from stature.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS, find_protocol
from stature.evaluation.results import Failure, Result, Trial

__all__ = [
    "DEFAULT_PROTOCOL",
    "PROTOCOLS",
    "Dataset",
    "Failure",
    "Fold",
    "Folder",
    "Key",
    "OpenSetResult",
    "Result",
    "Split",
    "Trial",
    "Walk",
    "compare",
    "evaluate_open_set",
    "find_protocol",
    "load_folder",
    "split_by_recording",
    "split_kgbd_160",
    "sweep",
    "training_set",
]
