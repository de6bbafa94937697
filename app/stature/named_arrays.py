"""Models as flat named arrays, so that a gallery never holds a pickle."""

from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from stature.arrays import Arrays

T = TypeVar("T")

_field_types = cache(get_type_hints)


def to_arrays(value: Any, path: str = "") -> Arrays:
    """Flatten nested dataclasses and tuples into arrays with dotted names."""
    if is_dataclass(value):
        parts = {each.name: getattr(value, each.name) for each in fields(value)}
    elif isinstance(value, tuple):
        parts = {"length": len(value)} | {str(index): part for index, part in enumerate(value)}
    else:
        return {path: np.asarray(value)}
    flattened = (to_arrays(part, f"{path}.{name}") for name, part in parts.items())
    return {name: array for arrays in flattened for name, array in arrays.items()}


def from_arrays(kind: type[T], arrays: Arrays) -> T:
    """Rebuild what `to_arrays` flattened, guided by the annotations of `kind`."""

    def build(hint: Any, path: str) -> Any:
        if isinstance(hint, type) and is_dataclass(hint):
            types = _field_types(hint)
            return hint(**{f.name: build(types[f.name], f"{path}.{f.name}") for f in fields(hint)})
        if get_origin(hint) is tuple:
            length = int(arrays[f"{path}.length"])
            return tuple(build(get_args(hint)[0], f"{path}.{index}") for index in range(length))
        if isinstance(hint, type) and issubclass(hint, int | float | str):
            return hint(arrays[path].item())
        return arrays[path]

    built: T = build(kind, "")
    return built


def load_arrays(kind: type[T], path: Path) -> T:
    """Read what `save_arrays` wrote."""
    with np.load(path) as stored:
        return widened(from_arrays(kind, dict(stored)))


def save_arrays(value: Any, path: Path) -> None:
    np.savez_compressed(path, allow_pickle=False, **to_arrays(value))


def widened(value: T) -> T:
    """With single precision in place of half, which is compact but slow to compute with."""
    arrays = to_arrays(value)
    halves = [name for name, each in arrays.items() if each.dtype == np.float16]
    return from_arrays(type(value), arrays | {name: arrays[name].astype("f4") for name in halves})
