"""A recording's signature: the level and the spread of every pose measure, second by second."""

import numpy as np

from stature.arrays import Arrays, Floats
from stature.features.sample import Extractor
from stature.features.signature_poses import pose_code
from stature.skeleton import Recording
from stature.skeleton.quality import ESSENTIAL_JOINTS

WINDOW_SECONDS = 1.0
"""About one stride."""

_FEWEST_WINDOW_FRAMES = 8
"""Fewer would understate the spread, so slow sources get longer windows."""

_HOPS_PER_WINDOW = 4
_WINDOWS_KEPT = 18
_AMPLE_FRAME_RATE = 15
_AMPLE_FRAMES = 100
_MOST_FRAMES = 20_000
_STEADY_BONE_METRES = 0.001


def _extract(recording: Recording) -> Arrays:
    """Returns arrays whose size does not grow with the recording.

    `mean`, shape (features,), averages all windows: first the measures' levels, then their
    spreads, in metres. `windows`, shape (at most 18, features), holds how windows from start to
    end differ from it. `seconds` is the time seen.
    """
    seconds = recording.seconds_seen
    stride = _stride(recording)
    code = pose_code(recording.skeleton)
    poses = code.describe(recording.positions[::stride])
    frames = max(WINDOW_SECONDS * recording.frame_rate / stride, _FEWEST_WINDOW_FRAMES)
    windows, weights = _summarise(
        poses, _trust(poses[code.bones]), round(frames / _HOPS_PER_WINDOW)
    )
    mean = weights @ windows / weights.sum()
    kept = np.linspace(0, len(windows) - 1, min(len(windows), _WINDOWS_KEPT)).round().astype(int)
    return {
        "mean": mean,
        "windows": (windows[kept] - mean).astype(np.float16),
        "seconds": np.array(seconds),
    }


def _stride(recording: Recording) -> int:
    """One frame in how many is used. Neighbouring frames say nearly the same."""
    spare = min(round(recording.frame_rate / _AMPLE_FRAME_RATE), len(recording) // _AMPLE_FRAMES)
    return max(spare, 1 + len(recording) // _MOST_FRAMES)


def _trust(bones: Floats) -> Floats:
    """Each frame's weight from 0 to 1: bones that change length betray a tracker that is lost."""
    strain = ((bones - _median(bones)[:, None]) ** 2).mean(axis=0)
    tolerance = 3 * _median(strain) + _STEADY_BONE_METRES**2
    return np.asarray((tolerance / (strain + tolerance)) ** 2)


def _median(values: Floats) -> Floats:
    """The middle value along the last axis, several times quicker than `np.median`."""
    middle = values.shape[-1] // 2
    return np.partition(values, middle)[..., middle]


def _summarise(poses: Floats, trust: Floats, hop: int) -> tuple[Floats, Floats]:
    """Windows that start every `hop` frames, shape (windows, features), and their weights."""
    # Squares of centred values keep their precision in 32 bits.
    centre = poses @ trust / trust.sum()
    hops = -(-len(trust) // hop)
    weights = np.zeros(hops * hop, np.float32)
    weights[: len(trust)] = trust
    centred = np.zeros((hops * hop, len(poses)), np.float32)
    np.subtract(poses.T, centre, out=centred[: len(trust)])

    def add_up(values: Floats) -> Floats:
        by_hop = (weights.reshape(hops, 1, hop) @ values.reshape(hops, hop, -1))[:, 0]
        span = min(hops, _HOPS_PER_WINDOW)
        return np.asarray(sum(by_hop[start : start + hops - span + 1] for start in range(span)))

    totals = add_up(np.ones_like(weights))
    levels = add_up(centred) / totals
    spreads = np.sqrt(np.maximum(add_up(centred**2) / totals - levels**2, 0))
    return np.hstack([levels + centre, spreads]), totals[:, 0]


SIGNATURE = Extractor("signature", 1, _extract, ESSENTIAL_JOINTS)
