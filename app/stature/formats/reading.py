"""From a file's bytes to its recordings."""

import re
from pathlib import Path

import numpy as np

from stature.errors import StatureError
from stature.formats.options import ReadOptions
from stature.skeleton import KINECT_V1, KINECT_V2, LAYOUTS, Joint, Recording, clean_recording

_ALIASES = {"hipcentro": "hipcenter", "spinebase": "hipcenter", "spinemid": "spine"}
_ALIASES |= {"shouldl": "shoulderleft", "shouldr": "shoulderright"}
_JOINTS = {joint.replace("_", ""): joint for joint in Joint}


def parse_recordings(content: bytes, path: Path, options: ReadOptions) -> list[Recording]:
    if not content.strip():
        raise StatureError("it is empty")
    try:
        return [_parse(content)]
    except Exception as error:
        raise StatureError("it holds no skeleton table") from error


def _joint(name: str) -> Joint:
    key = re.sub("[^a-z]", "", name.lower())
    return _JOINTS[_ALIASES.get(key, key)]


def _parse(content: bytes) -> Recording:
    import polars as pl

    if content.startswith(b"Head;"):
        table = pl.read_csv(content, separator=";", has_header=False)
        joints = [_joint(name) for name in table[:20, 0]]
        return clean_recording(KINECT_V1, table[:, 1:].to_numpy().reshape(-1, 20, 3), joints=joints)
    if content.startswith(b"time_s"):
        table = pl.read_csv(content, schema_overrides={"body_id": pl.String})
        states = table.select("^.*_state$").to_numpy()
        return clean_recording(
            LAYOUTS[table[0, "layout"]],
            table.select("^.*_[xyz]$").to_numpy().reshape(len(table), -1, 3),
            joints=[Joint(name[:-2]) for name in table.columns if name.endswith("_x")],
            times=table["time_s"].to_numpy(),
            confidence=states if states.size else None,
            body_id=table[0, "body_id"],
        )
    lines = content.decode().splitlines()
    if content.startswith(b"Foot Left"):
        joints = [_joint(name.strip()[:-1]) for name in lines[0].split(",")[:54:3]]
        values = np.genfromtxt(lines[1:], delimiter=",", usecols=range(54), invalid_raise=False)
        return clean_recording(KINECT_V2, values.reshape(-1, 18, 3), joints=joints)
    values = np.genfromtxt(lines)
    positions = values[:, 1:].reshape(-1, 25, 4)[..., [1, 3, 2]] * [1, 1, -1]
    return clean_recording(KINECT_V2, positions, times=np.unwrap(values[:, 0], period=60))
