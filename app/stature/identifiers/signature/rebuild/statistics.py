"""The aggregates of the prior, each from one lab's recordings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stature.features.frame_encoder import FrameEncoder, NearSide
from stature.features.signature_poses import full_code, pose_code
from stature.identifiers.signature.enrolled import Enrolled, principal_rows
from stature.identifiers.signature.prior import PEOPLE_AXES, TRACKER_KINDS, ChangePrior, Population
from stature.identifiers.signature.rebuild.labs import Clip, Lab, training_set
from stature.skeleton import Joint

_WALK_AXES = 256
_CHANGE_AXES = 128
_POSES_BESIDE_CHANGE = 0.2
"""The weight of the frames' covariance, which a recording's mean hides, beside the change's."""
_FRAME_STRIDE = 10


def fit_near_side(clips: Sequence[Clip]) -> NearSide:
    """Fit `NearSide` on recordings in sensor coordinates, where the near side is known."""
    code, asymmetries, turns = full_code(), [], []
    for clip in clips:
        frames = clip.recording.take(slice(None, None, _FRAME_STRIDE))
        asymmetries.append(code.asymmetry(code.describe(frames.positions)).T)
        across = sum(
            frames[joint.mirrored] - frames[joint]
            for joint in (Joint.SHOULDER_LEFT, Joint.HIP_LEFT)
        )
        ray = frames[Joint.HIP_CENTER]
        lengths = np.linalg.norm(across, axis=1) * np.linalg.norm(ray, axis=1)
        turns.append((across * ray).sum(axis=1) / lengths)
    rows, turn = np.vstack(asymmetries).astype(float), np.concatenate(turns)
    return NearSide((rows.T @ rows / len(rows)).astype(np.float32), rows.T @ turn / len(rows))


def fit_population(lab: Lab, clips: Sequence[Clip], encoder: FrameEncoder) -> Population:
    enrolled = Enrolled.of(training_set(clips, encoder))
    mean = enrolled.templates.mean(axis=0)
    people = (enrolled.templates - mean) / np.sqrt(len(enrolled.templates))
    return Population(
        lab.name,
        _hashes(clips),
        mean,
        (enrolled.windows**2).sum(axis=0),
        principal_rows(enrolled.walk_offsets, _WALK_AXES).astype(np.float16),
        principal_rows(people, PEOPLE_AXES).astype(np.float16),
    )


def fit_change(lab: Lab, clips: Sequence[Clip], encoder: FrameEncoder) -> ChangePrior:
    """How people's other recordings differ from the mean of their usual ones."""
    enrolled = Enrolled.of(training_set(clips, encoder))
    usual = np.array([clip.is_usual for clip in clips])
    offsets = []
    for person in np.unique(enrolled.classes[usual]):
        own = enrolled.classes == person
        offsets.append(enrolled.means[own & ~usual] - enrolled.means[own & usual].mean(axis=0))
    changes = np.vstack(offsets)
    rows = np.vstack([changes / len(changes) ** 0.5, _POSES_BESIDE_CHANGE**0.5 * enrolled.frames])
    columns = pose_code(clips[0].recording.skeleton).signature_columns
    on_every_measure = np.zeros((len(rows), 2 * len(full_code().measures)))
    on_every_measure[:, columns] = rows[:, : len(columns)]
    return ChangePrior(
        lab.name,
        _hashes(clips),
        TRACKER_KINDS[clips[0].recording.layout],
        principal_rows(on_every_measure, _CHANGE_AXES).astype(np.float16),
    )


def _hashes(clips: Sequence[Clip]) -> NDArray[np.bytes_]:
    return np.unique([clip.recording.content_hash.encode() for clip in clips])
