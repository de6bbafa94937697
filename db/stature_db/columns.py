"""Column types that SQLite lacks."""

import json
import math
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import DateTime, Dialect, LargeBinary, TypeDecorator

Arrays = dict[str, NDArray[Any]]

_ALIGNMENT = 16


class NamedArrays(TypeDecorator[Arrays]):
    """One line of JSON with each array's name, type and shape, then their bytes in turn.

    Unlike a pickle it runs no code when loaded, and unlike ``.npz`` it loads without copying.
    """

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Arrays | None, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        header = json.dumps([(name, each.dtype.str, each.shape) for name, each in value.items()])
        parts = [f"{header}\n".encode(), *(array.tobytes() for array in value.values())]
        return b"".join(part.ljust(_aligned(len(part)), b"\0") for part in parts)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Arrays | None:
        if value is None:
            return None
        end = value.index(b"\n") + 1
        arrays = {}
        for name, dtype, shape in json.loads(value[:end]):
            start = _aligned(end)
            arrays[name] = np.frombuffer(value, dtype, math.prod(shape), start).reshape(shape)
            end = start + arrays[name].nbytes
        return arrays

    def compare_values(self, x: Any, y: Any) -> bool:
        return x is y


class Moment(TypeDecorator[datetime]):
    """Stored in UTC, and handed back knowing so."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT
