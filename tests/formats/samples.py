"""Simulated walks, written the way that other recorders write theirs."""

import json
from functools import cache

import numpy as np

from stature.formats import AUTOMATIC, read_recordings
from stature.skeleton import AZURE, KINECT_V1, KINECT_V2, MEDIAPIPE, NUITRACK, OPENNI, Joint
from stature.skeleton.simulation import Walker

SDK_NAMES = {
    KINECT_V1: {},
    KINECT_V2: {"hip_center": "spine_base", "spine": "spine_mid"}
    | {"shoulder_center": "spine_shoulder"},
    AZURE: {"hip_center": "pelvis", "spine": "spine_navel", "chest": "spine_chest"}
    | {"shoulder_center": "neck"},
    NUITRACK: {"hip_center": "waist", "spine": "torso"},
    MEDIAPIPE: {f"foot_{side}": f"foot_index_{side}" for side in ("left", "right")},
    OPENNI: {"shoulder_center": "neck", "spine": "torso"}
    | {f"wrist_{side}": f"hand_{side}" for side in ("left", "right")}
    | {f"ankle_{side}": f"foot_{side}" for side in ("left", "right")},
}


@cache
def walk(layout=KINECT_V2, number=1, seconds=2.0):
    return Walker.numbered(number).walk(seconds=seconds, layout=layout)


def names(recording):
    """The joints as the sensor's own kit calls them: SpineBase, ShoulderLeft and so on."""
    own = SDK_NAMES[recording.layout]
    return [own.get(joint, joint).title().replace("_", "") for joint in recording.skeleton.joints]


def numbers(values):
    return [repr(value) for value in np.ravel(values).astype(float).tolist()]


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def wide(recording, title="{joint}_{axis}", positions=None):
    """A header and a row per frame: the time, then each joint's x, y and z."""
    positions = recording.positions if positions is None else positions
    titles = [title.format(joint=name, axis=axis) for name in names(recording) for axis in "XYZ"]
    frames = zip(recording.times, positions, strict=True)
    return [["Time", *titles], *([f"{time:.4f}", *numbers(frame)] for time, frame in frames)]


def long(recording, body="7"):
    """A header and a row per joint."""
    return [["Frame", "BodyId", "Joint", "X", "Y", "Z", "State"]] + [
        [frame, body, name, *numbers(position), state]
        for frame in range(len(recording))
        for name, position, state in zip(
            names(recording), recording.positions[frame], recording.confidence[frame], strict=True
        )
    ]


def kgbd(recording):
    joints = sorted(recording.skeleton.joints, key=lambda joint: (joint != Joint.HEAD, joint))
    spelt = {joint: joint.title().replace("_", "-") for joint in joints}
    spelt[Joint.HIP_CENTER] = "Hip-centro"
    rows = (
        [spelt[joint], *numbers(recording[joint][frame])]
        for frame in range(len(recording))
        for joint in joints
    )
    return text(rows, ";").replace("\n", "\r\n")


def gist(recording, start=59.0):
    room = recording.positions[..., [0, 2, 1]] * [1, -1, 1]
    indices = np.broadcast_to(np.arange(25.0)[:, None], (len(room), 25, 1))
    frames = zip(recording.times, np.concatenate([indices, room], axis=2), strict=True)
    return text(([f"{(start + time) % 60:.3f}", *numbers(frame)] for time, frame in frames), "\t")


def cad60(recording):
    rotation = [0.93, -0.02, -0.36, 0.03, 0.99, 0.01, 0.35, -0.03, 0.93, 1]
    rows = []
    for number, frame in enumerate(recording.positions.astype(float) * 1000, 1):
        joints = [[*rotation * (index < 11), *numbers(xyz), 1] for index, xyz in enumerate(frame)]
        rows.append([number, *(value for joint in joints for value in joint), ""])
    return text(rows) + "END"


def ntu(frames):
    """`frames` holds, per frame, a mapping from body id to positions."""
    rows = [[len(frames)]]
    for bodies in frames:
        rows.append([len(bodies)])
        for body, positions in bodies.items():
            rows += [[body, 0, 1, 1, 0, 0, 0, 0.1, -0.2, 2], [25]]
            rows += [
                [*numbers(xyz), 250.5, 190.1, 990.2, 500.7, 1, 0, 0, 0, 2] for xyz in positions
            ]
    return text(rows, " ")


def azure(frames, **extras):
    """`frames` as for `ntu`, at 15 Hz. `extras` are added to each body."""

    def body(body_id, positions):
        millimetres = positions.astype(float) * [-1000, -1000, 1000]
        return {"body_id": body_id, "joint_positions": millimetres.tolist(), **extras}

    frames = [
        {"bodies": [body(*item) for item in bodies.items()], "timestamp_usec": 66667 * number}
        for number, bodies in enumerate(frames)
    ]
    joint_names = [name.upper() for name in names(walk(AZURE))]
    return json.dumps({"frames": frames, "joint_names": joint_names}, indent=1)


def read(folder, content, options=AUTOMATIC):
    """The recordings in a file of bytes, text, or rows of cells."""
    content = text(content) if isinstance(content, list) else content
    path = folder / "walk.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_recordings(path, options)


def assert_same_walk(recordings, original):
    [recording] = recordings
    assert recording.skeleton == original.skeleton
    np.testing.assert_allclose(recording.positions, original.positions, atol=1e-5)
    np.testing.assert_allclose(recording.times, original.times, atol=2e-3)
    assert not recording.dropped
