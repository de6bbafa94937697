"""Face descriptors: histograms of oriented gradients (HOG), pooled over Gaussian cells.

Edge directions change far less with the light, and with the detector's aim, than grey levels do.
"""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from stature.arrays import Arrays, Floats, Pixels
from stature.features.face_detection import CROP_SHAPE
from stature.features.sample import Extractor
from stature.skeleton import Recording

T = TypeVar("T")

FACES_PER_PROBE = 5

_DIRECTIONS = 12
_CELLS, _CELL_PIXELS = (10, 7), 6.0
_SMOOTHING_PIXELS = 0.7
_OVAL_CENTRE, _OVAL_RADII = (41.0, 31.5), (30.0, 20.5)
"""Rows and columns of the part of a crop that is head. The room behind it must not count."""
_FRAMINGS = ((1.0, 0), (0.92, 0), (1.08, 0), (1.0, -2), (1.0, 2))
"""Zooms and sideways shifts in pixels, which make up for the scatter of the detector's boxes."""

DESCRIPTOR_LENGTH = _DIRECTIONS * _CELLS[0] * _CELLS[1]


def describe_face(crop: Pixels) -> Floats:
    """Unit-length descriptors, shape (framings, `DESCRIPTOR_LENGTH`); the crop's own is first."""
    rows, columns = (_smoothing(length) for length in CROP_SHAPE)
    down, across = np.gradient(rows @ np.sqrt(crop, dtype=np.float32) @ columns.T)
    strength = np.hypot(down, across) * _oval()
    direction = np.arctan2(down, across) * (_DIRECTIONS / (2 * np.pi)) % _DIRECTIONS
    gap = np.abs(direction - np.arange(_DIRECTIONS, dtype=np.float32)[:, None, None])
    edges = np.maximum(1 - np.minimum(gap, _DIRECTIONS - gap), 0) * strength
    cells = [_pooling(0, zoom, 0) @ edges @ _pooling(1, zoom, shift).T for zoom, shift in _FRAMINGS]
    # The root keeps a few hard edges, such as the rims of glasses, from outweighing the rest.
    roots = np.sqrt(cells)
    # Noise adds to all directions alike. Left in, it would make any two dim faces look the same.
    return unit_length((roots - roots.mean(axis=1, keepdims=True)).reshape(len(roots), -1))


def unit_length(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6))


def spread_evenly(items: Sequence[T], most: int) -> list[T]:
    """At most `most` of the items, from the first to the last."""
    places = np.linspace(0, len(items) - 1, min(most, len(items)))
    return [items[round(place)] for place in places]


@cache
def _smoothing(length: int) -> Floats:
    return _gaussian_weights(np.arange(length, dtype=float), _SMOOTHING_PIXELS, length)


@cache
def _pooling(axis: int, zoom: float, shift: int) -> Floats:
    steps = np.arange(_CELLS[axis]) - (_CELLS[axis] - 1) / 2
    centres = _OVAL_CENTRE[axis] + shift + steps * _CELL_PIXELS * zoom
    return _gaussian_weights(centres, _CELL_PIXELS / 2, CROP_SHAPE[axis])


def _gaussian_weights(centres: Floats, width: float, length: int) -> Floats:
    """A Gaussian average around each centre, as a matrix of shape (centres, length)."""
    widths_away = np.abs(np.arange(length) - centres[:, None]) / width
    weights = np.where(widths_away < 4, np.exp(-0.5 * widths_away**2), 0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


@cache
def _oval() -> Floats:
    offsets = np.moveaxis(np.indices(CROP_SHAPE), 0, 2) - _OVAL_CENTRE
    radius = np.linalg.norm(offsets / _OVAL_RADII, axis=2)
    return np.asarray(np.exp(-np.minimum(radius**8, 20)), np.float32)


def _extract(recording: Recording) -> Arrays:
    faces = spread_evenly(recording.faces, FACES_PER_PROBE)
    return {"descriptors": np.array([describe_face(face.crop) for face in faces], np.float32)}


PROBE_FACES = Extractor("probe faces", 1, _extract, is_raw=True)
"""Shape (faces, framings, length). No identifier lists it, so a gallery never stores it."""
