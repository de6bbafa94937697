"""Cutting tracks into tracklets wherever the body may change, and linking continuous ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from stature.arrays import Floats
from stature.skeleton import Recording
from stature.skeleton.continuity import is_dropout, is_seamless, pair_nearest, place_of, seam_width

_SAME_MOMENT_SECONDS = 0.004


@dataclass(frozen=True, eq=False)
class Tracklet:
    """An unbroken run of one track's frames.

    Attributes:
        start, end: The times of its first and last frames, on the source's clock.
        first_place, last_place: Where the trunk was then, shape (2,).
    """

    track: Recording
    frames: slice
    start: float
    end: float
    first_place: Floats
    last_place: Floats

    def __len__(self) -> int:
        return int(self.frames.stop - self.frames.start)

    def step_to(self, later: "Tracklet") -> tuple[float, float]:
        """The metres and seconds from its last frame to the other's first."""
        return float(np.linalg.norm(later.first_place - self.last_place)), later.start - self.end


Chain = list[Tracklet]
"""Tracklets of one body, in order of time."""


def chain_tracklets(tracks: Sequence[Recording], interval: float) -> list[Chain]:
    """Every frame of the tracks, in chains that have no leap or dropout; in order of appearance.

    Args:
        interval: The seconds between two frames.
    """
    tracklets = sorted(
        (t for track in tracks for t in _cut(track, interval)), key=lambda t: t.start
    )
    chains: list[Chain] = []
    unfinished: list[Chain] = []
    for start, group in groupby(tracklets, lambda each: each.start):
        starting = list(group)
        unfinished = [each for each in unfinished if not is_dropout(start - each[-1].end, interval)]
        distances = [
            [_link_cost(each[-1], tracklet, interval) for each in unfinished]
            for tracklet in starting
        ]
        continued = dict(pair_nearest(np.reshape(distances, (len(starting), len(unfinished)))))
        for position, tracklet in enumerate(starting):
            if position in continued:
                unfinished[continued[position]].append(tracklet)
            else:
                chains.append([tracklet])
                unfinished.append(chains[-1])
    return chains


def _cut(track: Recording, interval: float) -> Iterator[Tracklet]:
    places, times = place_of(track.positions, track.skeleton), track.start + track.times
    metres = np.linalg.norm(np.diff(places, axis=0), axis=1)
    seams = np.flatnonzero(~is_seamless(metres, np.diff(track.times), interval)) + 1
    for first, stop in pairwise([0, *seams.tolist(), len(track)]):
        ends = float(times[first]), float(times[stop - 1]), places[first], places[stop - 1]
        yield Tracklet(track, slice(first, stop), *ends)


def _link_cost(earlier: Tracklet, later: Tracklet, interval: float) -> float:
    metres, elapsed = earlier.step_to(later)
    same_id = earlier.track is later.track
    if elapsed <= (0 if same_id else _SAME_MOMENT_SECONDS):
        return np.inf
    return seam_width(metres, elapsed, interval, same_id=same_id)
