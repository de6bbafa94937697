"""The 3D stage, showing whoever is in front of the sensor."""

from collections.abc import Sequence

import numpy as np

from stature.gui.live_link import LiveLink
from stature.gui.widgets.stage_view import StageView
from stature.live.session import Sighting
from stature.reports.stage import Camera, Figure, Scene, Tag
from stature.reports.stage.scene import floor_under

_FLOOR_TOLERANCE = 0.06
_FLOOR_SMOOTHING = 0.04
_REFOCUS_METRES = 2.8


class LiveStage(StageView):
    def __init__(self, live: LiveLink, *, plain: bool = False) -> None:
        super().__init__(view_buttons=not plain, legend=not plain, framed=not plain)
        self.selected: int | None = None
        self.explained: int | None = None
        """The track whose links show their weights, if the method has any."""
        self._live, self._plain = live, plain
        self._floor: float | None = None
        self.camera = Camera(yaw=0, pitch=11)
        live.ticked.connect(self._show_sightings)
        live.status_changed.connect(self._show_source)
        self._show_source()

    def _show_source(self) -> None:
        source = self._live.session.source if self._live.session else None
        if source is None:
            self._floor = None
        title = "" if source is None or self._plain else source.title
        self.caption.setText("Simulated people" if source and source.simulated else title)

    def _show_sightings(self) -> None:
        if self.isVisible():
            figures = [self._figure(sighting) for sighting in self._live.sightings]
            self.show_scene(self._framed_on(figures))

    def _figure(self, sighting: Sighting) -> Figure:
        body = sighting.body
        located = np.flatnonzero(body.positions.any(axis=1))
        skeleton = sighting.layout.skeleton(sighting.layout.joints[index] for index in located)
        tag = Tag(sighting.headline, sighting.decision)
        selected = sighting.track == self.selected
        weighed = sighting.latest if sighting.track == self.explained else None
        return Figure(
            skeleton,
            body.positions[located],
            body.tracking[located],
            tag,
            sighting.track,
            selected,
            weights=weighed.weights_in(-1) if weighed else {},
        )

    def _framed_on(self, figures: Sequence[Figure]) -> Scene:
        """The camera and floor stay put, unless the feet or the people are clearly elsewhere."""
        x, floor, z = self.scene.focus
        if figures:
            feet = float(np.mean([floor_under(figure.positions) for figure in figures]))
            self._floor = (
                feet
                if self._floor is None
                else self._floor + _FLOOR_SMOOTHING * (feet - self._floor)
            )
            if abs(self._floor - floor) > _FLOOR_TOLERANCE:
                floor = self._floor
            centre = np.mean([figure.positions[0] for figure in figures], axis=0).tolist()
            if np.hypot(centre[0] - x, centre[2] - z) > _REFOCUS_METRES:
                x, z = centre[0], centre[2]
        return Scene(figures, (x, floor, z), shows_sensor=z > 1)
