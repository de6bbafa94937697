"""Azure Kinect through `pykinect-azure`. Tested on a fake device; it has never met hardware."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial
from typing import Any

import numpy as np

from stature.arrays import Floats
from stature.sensors.frames import Body, Frame
from stature.sensors.heads import with_head_patches
from stature.sensors.process import ProcessSource
from stature.sensors.source import Drop, Frames, SensorError, finite_bodies
from stature.skeleton import AZURE, Tracking

_TO_CAMERA_SPACE = np.array([-1e-3, -1e-3, 1e-3])
"""The sensor gives millimetres, with x and y reversed."""
_TRACKING = np.array([Tracking.NONE, Tracking.INFERRED, *[Tracking.TRACKED] * 2], np.uint8)
"""By the tracker's confidence: none, low, medium, high."""
_CAPTURE_MS = 3000
_TRACKER_MS = 60_000
"""The tracker loads its network on first use, which is slow."""

_INSTALL = (
    "Install Microsoft's Azure Kinect SDK 1.4 and its Body Tracking SDK in their default folders. "
    "An Orbbec Femto also needs Orbbec's K4A wrapper libraries.",
    "Install OpenCV: pip install opencv-python-headless",
    "Install the driver without its own OpenCV: pip install --no-deps pykinect-azure==0.0.4",
)
_CONNECT = (
    "Plug in the sensor's power supply, and connect it straight to a USB 3 port.",
    "Close other programs that use the sensor.",
    "Check that the SDK's body tracking viewer, k4abt_simple_3d_viewer, shows a skeleton.",
)


class AzureKinect(ProcessSource):
    def __init__(self, *, faces: bool = False) -> None:
        super().__init__(AZURE.title, partial(read_azure, faces=faces), startup=90.0)


def read_azure(dropped: Counter[Drop], *, faces: bool) -> Frames:
    with _explained("The Azure Kinect driver is not installed", _INSTALL):
        import pykinect_azure as k4a

        k4a.initialize_libraries(track_body=True)

    with _explained("No Azure Kinect answers", _CONNECT), ExitStack() as opened:
        device = k4a.start_device(config=_configuration(k4a, faces))
        opened.callback(device.close)
        tracker = k4a.start_body_tracker()
        opened.callback(tracker.destroy)
        project = partial(_pixel, k4a, device.calibration)
        while True:
            capture = device.update(_CAPTURE_MS)
            seen = tracker.update(capture, _TRACKER_MS)
            bodies = finite_bodies((_body(seen, i) for i in range(seen.get_num_bodies())), dropped)
            if faces and bodies:
                has_picture, picture = capture.get_color_image()
                if has_picture:
                    bodies = with_head_patches(bodies, AZURE, picture, project)
            yield Frame(seen.get_device_timestamp_usec() / 1e6, AZURE, bodies)


@contextmanager
def _explained(problem: str, steps: Sequence[str]) -> Iterator[None]:
    """The library reports a failure by printing it and calling `sys.exit`."""
    with redirect_stdout(io.StringIO()) as printed:
        try:
            yield
        except (SystemExit, ImportError, OSError) as error:
            cause = printed.getvalue().strip() or error
            raise SensorError.with_steps(f"{problem}: {cause}", steps) from None


def _configuration(k4a: Any, faces: bool) -> Any:
    config = k4a.Configuration()
    config.depth_mode = k4a.K4A_DEPTH_MODE_NFOV_UNBINNED  # It reaches farther than the default.
    if faces:
        config.color_format = k4a.K4A_IMAGE_FORMAT_COLOR_BGRA32
        config.color_resolution = k4a.K4A_COLOR_RESOLUTION_1080P
        config.synchronized_images_only = True  # A capture without depth breaks the tracker.
    else:
        config.color_resolution = k4a.K4A_COLOR_RESOLUTION_OFF
    return config


def _body(seen: Any, index: int) -> Body:
    joints = seen.get_body(index).numpy()  # Position, quaternion, confidence.
    positions = (joints[:, :3] * _TO_CAMERA_SPACE).astype(np.float32)
    return Body(str(seen.get_body_id(index)), positions, _TRACKING[joints[:, 7].astype(int)])


def _pixel(k4a: Any, calibration: Any, point: Floats) -> tuple[float, float]:
    pixel = calibration.convert_3d_to_2d(
        k4a.k4a_float3_t(point / _TO_CAMERA_SPACE),
        k4a.K4A_CALIBRATION_TYPE_DEPTH,
        k4a.K4A_CALIBRATION_TYPE_COLOR,
    ).xy
    # The library drops the SDK's "valid" flag, and a point with no pixel stays at the origin.
    return (pixel.x, pixel.y) if pixel.x or pixel.y else (np.nan, np.nan)
