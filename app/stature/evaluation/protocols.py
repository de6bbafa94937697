"""Every way of splitting a dataset, by the name that users give it."""

from collections.abc import Callable

from stature.errors import StatureError
from stature.evaluation.dataset import Dataset
from stature.evaluation.folds import Split, split_by_recording
from stature.evaluation.kgbd import split_kgbd_160

DEFAULT_PROTOCOL = "recordings"
PROTOCOLS: dict[str, Callable[[Dataset], Split]] = {
    DEFAULT_PROTOCOL: split_by_recording,
    "kgbd-160": split_kgbd_160,
}


def find_protocol(name: str) -> Callable[[Dataset], Split]:
    if name.lower() not in PROTOCOLS:
        raise StatureError(f"there is no protocol '{name}'; choose from {', '.join(PROTOCOLS)}")
    return PROTOCOLS[name.lower()]
