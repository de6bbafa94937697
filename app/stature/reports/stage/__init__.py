"""Skeletons in 3D, drawn with Qt's own painter, which needs no graphics card or display."""

from stature.reports.stage.camera import Camera, Viewpoint
from stature.reports.stage.painting import StagePainter
from stature.reports.stage.scene import Figure, Playback, Scene, Tag

__all__ = ["Camera", "Figure", "Playback", "Scene", "StagePainter", "Tag", "Viewpoint"]
