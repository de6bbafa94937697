"""Pretrained models of single frames: which side is nearer the sensor, and an embedding."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from stature.arrays import Floats
from stature.features.dense import Layer
from stature.features.signature_poses import PoseCode, full_code, pose_code
from stature.named_arrays import load_arrays
from stature.skeleton import KINECT_V1, Skeleton
from stature_resources import FOLDER

ENCODER_FILE = FOLDER / "encoder.npz"

_RIDGE_METRES = 0.002
_SHARPNESS = 5.0
"""A body that is turned by more than about 20 degrees counts as seen from one side."""
_EMBEDDING_METRES = 0.4
"""The embedding's length, which makes its noise comparable to that of the measures."""


@dataclass(frozen=True, eq=False)
class NearSide:
    """Tells from a pose alone which side faces the sensor, by ridge regression.

    A tracker sees the near side and half guesses the far one, and that leaves a mark on the pose.
    The normal equations are kept, so that they can be solved for any set of joints.

    Attributes:
        scatter: The mean products of the measures' asymmetries, shape (measures, measures).
        with_turn: Their mean product with the sine of the body's turn, shape (measures,).
    """

    scatter: Floats
    with_turn: Floats

    def orient(self, code: PoseCode, poses: Floats) -> Floats:
        """Poses as near and far side in place of left and right; shape (measures, frames).

        A mirror image gives the same result. Seen from the front, the two sides are averaged.
        """
        asymmetry = code.asymmetry(poses)
        turn = np.tanh(_SHARPNESS * self._weights(code) @ asymmetry)
        return np.asarray(poses + (turn - 1) * asymmetry)

    def _weights(self, code: PoseCode) -> Floats:
        if code not in self._solved:
            kept = code.in_full_code
            scatter = self.scatter[np.ix_(kept, kept)] + _RIDGE_METRES**2 * np.eye(len(kept))
            self._solved[code] = np.linalg.solve(scatter, self.with_turn[kept]).astype(np.float32)
        return self._solved[code]

    @cached_property
    def _solved(self) -> dict[PoseCode, Floats]:
        return {}


@dataclass(frozen=True, eq=False)
class FrameEncoder:
    """One dense ReLU layer that embeds an oriented pose, trained to tell people apart.

    Attributes:
        centre: Subtracted from each pose first, shape (measures,).
    """

    near_side: NearSide
    centre: Floats
    layer: Layer

    def embed(self, poses: Floats) -> Floats:
        """From shape (frames, measures) to (frames, units), all of one length."""
        units = self.layer(poses - self.centre)
        np.maximum(units, 0, out=units)
        units *= _EMBEDDING_METRES / np.maximum(np.sqrt(np.vecdot(units, units)), 1e-6)[:, None]
        return units


def is_encoded(skeleton: Skeleton) -> bool:
    """Whether the network suits a skeleton. It has learned one tracker's errors, joint by joint."""
    return skeleton.layout == KINECT_V1 and pose_code(skeleton) is full_code()


@cache
def shipped_encoder() -> FrameEncoder:
    return load_arrays(FrameEncoder, ENCODER_FILE)
