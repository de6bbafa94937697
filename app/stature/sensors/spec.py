"""Sources by the names that the command line takes."""

from pathlib import Path

from stature.errors import StatureError
from stature.sensors.azure import AzureKinect
from stature.sensors.kinect2 import Kinect2
from stature.sensors.osc import Address, OscSource
from stature.sensors.replay import Replay
from stature.sensors.simulator import Simulator, walking_laps
from stature.sensors.source import Source
from stature.skeleton.simulation import Walker


def open_source(
    spec: str, *, faces: bool = False, paced: bool = True, loop: bool = False
) -> Source:
    """The source named `replay:PATH`, `simulator`, `osc://HOST:PORT`, `kinect2` or `azure`.

    `simulator:N` is simulated person N alone.

    Args:
        faces: Ask a sensor with colour for a patch around each head.
        paced: Play a replay or the simulator in real time, rather than as fast as it is read.
        loop: Start a replay again when it ends.
    """
    match spec.partition(":"):
        case ("replay", ":", path) if path:
            return Replay.of_path(Path(path).expanduser(), paced=paced, loop=loop)
        case ("simulator", "", ""):
            return Simulator(paced=paced)
        case ("simulator", ":", number) if number.isdecimal():
            return walking_laps(Walker.numbered(int(number)), paced=paced)
        case ("osc", _, _):
            return OscSource(Address.parse(spec))
        case ("kinect2", "", ""):
            return Kinect2(faces=faces)
        case ("azure", "", ""):
            return AzureKinect(faces=faces)
    raise StatureError(
        f'"{spec}" is not a source. Use replay:PATH, simulator, osc://HOST:PORT, kinect2 or azure.'
    )
