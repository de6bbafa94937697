"""The JSON that the offline processor of Azure Kinect's body tracking SDK writes."""

import msgspec
import numpy as np

from stature.errors import StatureError
from stature.formats import limits
from stature.formats.capture import NO_BODY, Bodies, Capture, Stamps, as_states
from stature.formats.options import ReadOptions, Units, UpAxis
from stature.formats.spellings import JointName, joint_name, tracking_state
from stature.skeleton import AZURE

Levels = list[float | str | None]


class _Body(msgspec.Struct):
    joint_positions: list[tuple[float | None, float | None, float | None]]
    body_id: int | str = 1
    confidence_level: Levels | float | None = None
    confidence_levels: Levels | None = None
    joint_confidences: Levels | None = None


class _Frame(msgspec.Struct):
    bodies: list[_Body] | None = None
    timestamp_usec: float | None = None


class _File(msgspec.Struct):
    # Decoded one at a time, so that an hour of frames never exists as Python objects.
    frames: list[msgspec.Raw]
    joint_names: list[str] | None = None


def read_azure(text: bytes) -> Capture:
    try:
        # Python writes NaN, which JSON does not allow.
        return _capture(msgspec.json.decode(text.replace(b"NaN", b"null"), type=_File))
    except msgspec.ValidationError as error:
        raise StatureError(f"it is JSON, but not Azure Kinect body tracking ({error})") from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise StatureError(f"its JSON is damaged or cut short ({error})") from error


def _capture(file: _File) -> Capture:
    limits.check_count(len(file.frames), limits.MAX_FRAMES, "frames")
    names: tuple[JointName, ...] = tuple(range(len(AZURE.joints)))
    if file.joint_names:
        names = tuple(joint_name(name) or name for name in file.joint_names)
    ids: dict[str, int] = {}
    codes, numbers, stamps, positions, levels = [], [], [], [], []
    decoder = msgspec.json.Decoder(_Frame, strict=False)
    for number, frame in enumerate(map(decoder.decode, file.frames)):
        for body in frame.bodies or ():
            if (count := len(body.joint_positions)) != len(names):
                raise StatureError(f"frame {number + 1} holds {count} joints, not {len(names)}")
            codes.append(ids.setdefault(str(body.body_id), len(ids)))
            numbers.append(number)
            stamps.append(frame.timestamp_usec)
            positions.append(np.array(body.joint_positions, float))
            levels.append(_levels(body))
    return Capture(
        names=names,
        positions=np.array(positions).reshape(-1, len(names), 3),
        states=as_states(np.array(levels, float), may_be_shares=False) if all(levels) else None,
        bodies=Bodies(list(ids), np.array(codes, int)),
        clocks=(
            Stamps(np.array(stamps, float), per_second=1e6),
            Stamps(np.array(numbers, float), count_frames=True),
        ),
        stated=ReadOptions(AZURE, Units.MILLIMETRES, UpAxis.MINUS_Y),
        dropped={NO_BODY: len(file.frames) - len(set(numbers))},
    )


def _levels(body: _Body) -> list[float | None]:
    """Each joint's confidence, which forks of the tool add under names of their own."""
    levels = body.confidence_level or body.confidence_levels or body.joint_confidences
    if not isinstance(levels, list) or len(levels) != len(body.joint_positions):
        return []
    return [tracking_state(level) if isinstance(level, str) else level for level in levels]
