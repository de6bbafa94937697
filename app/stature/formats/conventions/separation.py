"""Telling bodies apart in a file whose recorder wrote them in turns, without an id."""

import math

import numpy as np

from stature.arrays import Floats
from stature.formats import limits
from stature.formats.capture import Bodies

_APART_METRES = 0.4
"""Farther than a trunk moves from one frame to the next."""

_LEAST_SHARE_OF_TURNS = 0.25
"""Rarer leaps are a tracker's slips, which do not make a second person."""

_FEWEST_TURNS = 10
_ROWS_UNTIL_FORGOTTEN = 60


def separate_bodies(trunk: Floats) -> Bodies | None:
    """Follow each body by its place, if the rows keep leaping away and back.

    Args:
        trunk: A joint of the trunk in metres, shape (rows, 3).
    """
    enough = max(_LEAST_SHARE_OF_TURNS * len(trunk), _FEWEST_TURNS)
    steps = np.diff(trunk, axis=0)
    if np.count_nonzero(np.vecdot(steps, steps) > _APART_METRES**2) < enough:
        return None
    places: dict[int, tuple[int, list[float]]] = {}
    codes = np.full(len(trunk), -1)
    bodies = returns = 0
    previous = None
    for row, place in enumerate(trunk.tolist()):
        if not any(place) or not math.isfinite(sum(place)):
            continue
        places = {b: seen for b, seen in places.items() if row - seen[0] < _ROWS_UNTIL_FORGOTTEN}
        distances = {body: math.dist(place, last) for body, (_, last) in places.items()}
        body = min(distances, key=distances.__getitem__, default=bodies)
        if distances.get(body, math.inf) > _APART_METRES:
            body, bodies = bodies, bodies + 1
            limits.check_count(bodies, limits.MAX_BODIES, "bodies")
        elif body != previous:
            returns += 1
        codes[row] = previous = body
        places[body] = row, place
    if returns < enough:
        return None
    return Bodies([str(body + 1) for body in range(bodies)], codes)
