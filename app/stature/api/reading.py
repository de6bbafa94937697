"""`stature.read` and `stature.recording_from_arrays`."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from stature.api.arguments import StrPath, as_read_options
from stature.errors import FileError, StatureError, StatureWarning
from stature.formats import Capture, JointOrder, ReadArguments, Stamps, find_files
from stature.formats.capture import as_states
from stature.formats.conversion import make_recordings
from stature.formats.spellings import JointName, joint_name
from stature.skeleton import Recording
from stature.tracking import follow_bodies
from stature.words import list_some


def read(path: StrPath, **reading: Unpack[ReadArguments]) -> list[Recording]:
    """One recording for each body in a file, in order of appearance.

    Raises:
        FileError: If it cannot be read, or leaves open something that `reading` must settle.
    """
    file, *others = find_files([path])
    if others:
        raise FileError(
            path=Path(path), cause=f"it holds {1 + len(others):,} files; read one at a time"
        )
    return [body.recording for body in follow_bodies(file.read(as_read_options(reading)))]


def recording_from_arrays(
    positions: ArrayLike,
    *,
    joints: Sequence[str] | None = None,
    times: ArrayLike | None = None,
    confidence: ArrayLike | None = None,
    **reading: Unpack[ReadArguments],
) -> Recording:
    """One body's recording. Units, up axis and layout are inferred as they are for a file.

    Args:
        positions: Shape (frames, joints, 3), with NaN where a joint is missing.
        joints: Their names; by default, `layout`'s order, or whichever known one fits.
        times: Seconds, shape (frames,); by default `frame_rate`, or 30 frames a second.
        confidence: Tracking states (0 to 2) or shares of 1, shape (frames, joints).
    """
    coordinates = np.array(positions, float)
    if coordinates.ndim != 3 or coordinates.shape[2] != 3:
        raise StatureError(
            f"`positions` must have shape (frames, joints, 3), not {coordinates.shape}"
        )
    frames, count, _ = coordinates.shape
    for argument, values, shape in (
        ("joints", joints, (count,)),
        ("times", times, (frames,)),
        ("confidence", confidence, (frames, count)),
    ):
        if values is not None and np.shape(values) != shape:
            raise StatureError(f"`{argument}` must have shape {shape}, not {np.shape(values)}")
    names: Sequence[JointName] = range(count)
    if joints is not None:
        names = [joint_name(each) or each for each in joints]
        if not_understood := [each for each in joints if not joint_name(each)]:
            message = f"left out these `joints`, which are not known: {list_some(not_understood)}"
            warnings.warn(message, StatureWarning, stacklevel=2)
    elif (layout := str(reading.get("layout")).lower()) in set(JointOrder):
        reading["joint_order"] = reading.get("joint_order") or layout
    if times is not None and frames > 1 and not np.nanmedian(np.diff(np.array(times, float))) > 0:
        raise StatureError("`times` must rise")
    capture = Capture(
        tuple(names),
        coordinates,
        states=None if confidence is None else as_states(np.array(confidence, float)),
        clocks=() if times is None else (Stamps(np.array(times, float), per_second=1.0),),
    )
    with np.errstate(all="ignore"):
        recording, *others = make_recordings(capture, Path("positions"), as_read_options(reading))
    if others:
        raise StatureError("`positions` holds several bodies in turns; pass one at a time")
    return recording
