from .comparison import compare, sweep
from .dataset import Dataset, Key, Walk, training_set
from .folder import Folder, load_folder
from .folds import Fold, Split, split_by_recording
from .kgbd import split_kgbd_160
from .open_set import evaluate_open_set
from .open_set_results import OpenSetResult
from .protocols import DEFAULT_PROTOCOL, PROTOCOLS, find_protocol
from .results import Failure, Result, Trial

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
