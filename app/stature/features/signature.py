"""A recording's signature: the level and the spread of every pose measure, second by second."""

import numpy as np

from stature.arrays import Arrays, Floats, Mask
from stature.features.sample import Extractor, Sample
from stature.features.signature_poses import pose_code
from stature.skeleton import Recording, Skeleton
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
_STEADY_BONE_METRES = 0.005
_WILD_STRAIN = 4
"""Times the usual frame's worst. One wild joint would swamp the spreads of its windows."""


def _extract(recording: Recording) -> Arrays:
    """Returns arrays whose size does not grow with the recording.

    A window's features are the measures' levels and then their spreads, in metres. `mean`, shape
    (features,), averages the windows, the well tracked ones most. `windows`, shape (18, features),
    holds how windows from start to end differ from it; the same weights choose them, so a short
    recording repeats some. `seconds` is the time seen.
    """
    seconds = recording.seconds_seen
    stride = _stride(recording)
    code = pose_code(recording.skeleton)
    poses = code.describe(recording.positions[::stride])
    lengths = poses[code.rigid]
    strain = np.abs(lengths - _median(lengths)[:, None])
    if not (tame := _tame(strain)).all():
        poses, strain = poses[:, tame], strain[:, tame]
    frames = max(WINDOW_SECONDS * recording.frame_rate / stride, _FEWEST_WINDOW_FRAMES)
    hop = round(frames / _HOPS_PER_WINDOW)
    windows = _levels_and_spreads(poses, hop)
    weights = _window_means(_trust(strain)[:, None], hop)[:, 0]
    weights /= weights.sum()
    mean = weights @ windows
    kept = np.searchsorted(weights.cumsum(), (np.arange(_WINDOWS_KEPT) + 0.5) / _WINDOWS_KEPT)
    return {
        "mean": mean,
        "windows": (windows[kept] - mean).astype(np.float16),
        "seconds": np.array(seconds),
    }


def _stride(recording: Recording) -> int:
    """One frame in how many is used. Neighbouring frames say nearly the same."""
    spare = min(round(recording.frame_rate / _AMPLE_FRAME_RATE), len(recording) // _AMPLE_FRAMES)
    return max(spare, 1 + len(recording) // _MOST_FRAMES)


def _tame(strain: Floats) -> Mask:
    """Which frames have no wild joint, given how far each bone is from its usual length."""
    worst = strain.max(axis=0)
    return np.asarray(worst <= _WILD_STRAIN * _median(worst) + _STEADY_BONE_METRES)


def _trust(strain: Floats) -> Floats:
    """Each frame's weight from 0 to 1: bones that change length betray a tracker that is lost."""
    squared = (strain**2).mean(axis=0)
    tolerance = 3 * _median(squared) + _STEADY_BONE_METRES**2
    return np.asarray((tolerance / (squared + tolerance)) ** 2)


def _median(values: Floats) -> Floats:
    """The middle value along the last axis, several times quicker than `np.median`."""
    middle = values.shape[-1] // 2
    return np.partition(values, middle)[..., middle]


def _levels_and_spreads(poses: Floats, hop: int) -> Floats:
    """From shape (measures, frames) to (windows, features)."""
    # Squares of centred values keep their precision in 32 bits.
    centre = poses.mean(axis=1)
    centred = np.subtract(poses.T, centre, order="C")
    levels = _window_means(centred, hop)
    spreads = np.sqrt(np.maximum(_window_means(centred**2, hop) - levels**2, 0))
    return np.hstack([levels + centre, spreads])


def _window_means(values: Floats, hop: int) -> Floats:
    """Means along the first axis, over windows that start every `hop` frames."""
    whole, left_over = divmod(len(values), hop)
    sums = np.ones(hop, np.float32) @ values[: whole * hop].reshape(whole, hop, values.shape[1])
    if left_over:
        sums = np.vstack([sums, values[-left_over:].sum(axis=0)])
    span = min(len(sums), _HOPS_PER_WINDOW)
    count = len(sums) - span + 1
    frames = np.minimum(len(values) - hop * np.arange(count, dtype=np.float32), span * hop)
    return np.asarray(sum(sums[start : start + count] for start in range(span)) / frames[:, None])


SIGNATURE = Extractor("signature", 2, _extract, ESSENTIAL_JOINTS)


def signature_windows(sample: Sample) -> Floats:
    """Shape (windows, features)."""
    signature = sample[SIGNATURE]
    return np.asarray(signature["mean"] + signature["windows"])


def body_size(signatures: Floats, skeleton: Skeleton) -> Floats:
    """The length of all bones together in metres, along the last axis."""
    return np.asarray(signatures[..., pose_code(skeleton).rigid].sum(axis=-1))
