"""A recording's signature: the level and the spread of every pose measure, as time goes by."""

import math
import zlib

import numpy as np
from numpy.typing import ArrayLike

from stature.arrays import Arrays, Floats, Mask
from stature.features.frame_encoder import ENCODER_FILE, FrameEncoder, is_encoded, shipped_encoder
from stature.features.sample import Extractor
from stature.features.signature_poses import pose_code
from stature.skeleton import Recording
from stature.skeleton.faults import Faults
from stature.skeleton.quality import ESSENTIAL_JOINTS

WINDOW_SECONDS = 1.0
"""About one stride."""
BLOCKS = 16

_REVISION = 4
_FEWEST_WINDOW_FRAMES = 8
"""Fewer would understate the spread, so slow sources get longer windows."""
_MOST_WINDOWS = 64
_FRAMES_KEPT = 8
_AMPLE_FRAME_RATE = 15
_AMPLE_FRAMES = 100
_MOST_FRAMES = 20_000
_STEADY_BONE_METRES = 0.005
_OUTLIER_STRAIN = 4
"""A frame is an outlier if its worst bone-length error is this many times the median frame's.

One wild joint would swamp the spreads of its windows.
"""


def compute_signature(recording: Recording, encoder: FrameEncoder | None = None) -> Arrays:
    """The signature, as arrays of a fixed size. The recording may hold a tracker's faults.

    The features are each measure's level, then each one's spread within a second, and then the
    embedding, if the skeleton has one.

    Returns:
        mean: Over the recording, with well-tracked frames counting most; shape (features,).
        blocks: How 16 equal stretches of it differ from the mean, shape (16, features).
        weights: Each block's share of the mean, shape (16,).
        frames: How a few single frames' levels and embeddings differ from the mean's.
        seconds: The time for which the whole body was seen.
    """
    encoder, faults = encoder or shipped_encoder(), Faults.of(recording)
    recording = faults.filled
    stride, code = _stride(recording), pose_code(recording.skeleton)
    poses = code.describe(recording.positions[::stride])
    lengths = poses[code.rigid]
    strain = np.abs(lengths - _median(lengths)[:, None])
    if not (inliers := _inlier_frames(strain)).all():
        poses, strain = poses[:, inliers], strain[:, inliers]
    trust = _trust(strain)

    levels = encoder.near_side.orient(code, poses).T
    parts = [levels, encoder.embed(levels)] if is_encoded(recording.skeleton) else [levels]
    shares = averaging(BLOCKS, len(levels)) * trust
    weights = shares.sum(axis=1)
    means = np.hstack([shares @ part for part in parts]) / weights[:, None]
    weights /= weights.sum()

    window = max(WINDOW_SECONDS * recording.frame_rate / stride, _FEWEST_WINDOW_FRAMES)
    measures = len(code.measures)
    blocks = np.hstack([means[:, :measures], _spreads(levels, window), means[:, measures:]])
    mean = weights @ blocks
    kept = np.searchsorted(
        trust.cumsum() / trust.sum(), (np.arange(_FRAMES_KEPT) + 0.5) / _FRAMES_KEPT
    )
    frames = np.hstack([part[kept] for part in parts])
    return {
        "mean": mean,
        "blocks": (blocks - mean).astype(np.float16),
        "weights": weights,
        "frames": (frames - weights @ means).astype(np.float16),
        "seconds": np.array(len(faults.mended) / recording.frame_rate),
    }


SIGNATURE = Extractor(
    "signature",
    # Stored signatures are out of date when the code or the encoder's file changes.
    zlib.crc32(ENCODER_FILE.read_bytes(), _REVISION),
    compute_signature,
    ESSENTIAL_JOINTS,
    is_raw=True,
)


def averaging(count: int, length: int, width: ArrayLike = 0) -> Floats:
    """The weights that average `count` evenly spaced stretches of a series.

    Args:
        width: Of a stretch, in items, shape (...). Stretches are widened until they leave no gap.

    Returns:
        Shape (..., count, length). Each row sums to 1.
    """
    widths = np.minimum(np.maximum(width, length / count), length, dtype=float)[..., None, None]
    middles = (np.arange(count)[:, None] + 0.5) * length / count
    starts = np.minimum(np.maximum(middles - widths / 2, 0), length - widths)
    covered = np.minimum(np.maximum(np.arange(length + 1) - starts, 0), widths)
    return np.asarray((covered[..., 1:] - covered[..., :-1]) / widths, np.float32)


def _spreads(levels: Floats, window: float) -> Floats:
    """Each block's standard deviations within `window` frames, shape (blocks, measures)."""
    count = min(max(math.ceil(len(levels) / window), BLOCKS), _MOST_WINDOWS)
    windows = averaging(count, len(levels), window)
    # Squares of centred values keep their precision in 32 bits.
    centred = levels - levels.mean(axis=0)
    spreads = np.sqrt(np.maximum(windows @ centred**2 - (windows @ centred) ** 2, 0))
    return np.asarray(averaging(BLOCKS, count) @ spreads)


def _stride(recording: Recording) -> int:
    """One frame in how many is used. Neighbouring frames say nearly the same."""
    spare = min(round(recording.frame_rate / _AMPLE_FRAME_RATE), len(recording) // _AMPLE_FRAMES)
    return max(spare, 1 + len(recording) // _MOST_FRAMES)


def _inlier_frames(strain: Floats) -> Mask:
    """Which frames have no wild joint, given how far each bone is from its usual length."""
    worst = strain.max(axis=0)
    return np.asarray(worst <= _OUTLIER_STRAIN * _median(worst) + _STEADY_BONE_METRES)


def _trust(strain: Floats) -> Floats:
    """Each frame's weight from 0 to 1: lower where bones change length, a sign of lost tracking."""
    squared = (strain**2).mean(axis=0)
    tolerance = 3 * _median(squared) + _STEADY_BONE_METRES**2
    return np.asarray((tolerance / (squared + tolerance)) ** 2)


def _median(values: Floats) -> Floats:
    """The middle value along the last axis, several times quicker than `np.median`."""
    middle = values.shape[-1] // 2
    return np.partition(values, middle)[..., middle]
