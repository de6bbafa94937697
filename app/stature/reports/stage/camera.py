"""An orbiting camera, and its projection onto the screen."""

import math
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QMatrix4x4, QVector3D

from stature.arrays import Floats

NEAREST_DEPTH = 0.2
_FIELD_OF_VIEW = 30.0


class Viewpoint(Enum):
    """Yaw and pitch in degrees. The front is the side on which the sensor stands."""

    ORBIT = (24.0, 14.0)
    FRONT = (0.0, 2.0)
    SIDE = (90.0, 2.0)
    TOP = (0.0, 89.0)


@dataclass(frozen=True)
class Camera:
    yaw: float = Viewpoint.ORBIT.value[0]
    pitch: float = Viewpoint.ORBIT.value[1]
    zoom: float = 1.0

    def orbited(self, yaw: float, pitch: float) -> "Camera":
        return replace(self, yaw=self.yaw + yaw, pitch=min(max(self.pitch + pitch, 0.0), 89.0))

    def zoomed(self, factor: float) -> "Camera":
        return replace(self, zoom=min(max(self.zoom * factor, 0.3), 5.0))


class Projection:
    """A camera aimed at `target` from where a box of `extent` (width, height) fills the picture."""

    def __init__(
        self, camera: Camera, target: Floats, extent: tuple[float, float], size: QSize
    ) -> None:
        width, height = max(size.width(), 1), max(size.height(), 1)
        self.focal_pixels = height / 2 / math.tan(math.radians(_FIELD_OF_VIEW / 2))
        yaw, pitch = math.radians(camera.yaw), math.radians(camera.pitch)
        # From above, the box shows its depth, which is taken to equal its width.
        upright = max(extent[1], extent[0] * math.sin(pitch))
        distance = self.focal_pixels * max(extent[0] / width, upright / height) / camera.zoom
        level = math.cos(pitch)
        away = QVector3D(level * math.sin(yaw), math.sin(pitch), -level * math.cos(yaw))
        centre = QVector3D(*map(float, target))

        matrix = QMatrix4x4()
        matrix.viewport(0, height, width, -height)
        matrix.perspective(_FIELD_OF_VIEW, width / height, NEAREST_DEPTH, 100)
        matrix.lookAt(centre + away * distance, centre, QVector3D(0, 1, 0))
        self._rows = np.array(matrix.data()).reshape(4, 4)

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        """Pixels, shape (..., 2), and metres in front of the camera, shape (...)."""
        projected = points @ self._rows[:3] + self._rows[3]
        depth = projected[..., 3]
        return projected[..., :2] / np.maximum(depth, NEAREST_DEPTH)[..., None], depth
