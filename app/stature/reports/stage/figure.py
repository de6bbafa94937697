"""One body: shaded limbs, drawn from the farthest to the nearest."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QRadialGradient

from stature.reports.colours import Colours, translucent
from stature.reports.stage.camera import NEAREST_DEPTH, Projection
from stature.reports.stage.scene import Figure
from stature.skeleton import Bone, Joint, Side, Skeleton, Tracking

_HEAD_RADIUS = 0.092
_SHADOW_RIM = 0.36 * np.array(
    [[np.cos(turn), 0, np.sin(turn)] for turn in np.arange(12) * np.pi / 6]
)
_USUAL_BODY_METRES = 1.6
# Metres across the limb that ends at each part.
_THICKNESS = {
    "knee": 0.085,
    "ankle": 0.066,
    "elbow": 0.06,
    "wrist": 0.05,
    "foot": 0.05,
    "hip": 0.07,
}
_THICKNESS |= dict.fromkeys(["spine", "chest", "shoulder_center"], 0.085)
_THICKNESS |= dict.fromkeys(["shoulder", "clavicle", "neck", "head"], 0.055)
_THICKNESS |= {"hand": 0.042, "hand_tip": 0.028, "thumb": 0.02}
_TORSO = (Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT, Joint.HIP_RIGHT, Joint.HIP_LEFT)


class _Limb(NamedTuple):
    start: int
    end: int
    thickness: float
    side: Side | None


@cache
def _limbs_of(skeleton: Skeleton) -> list[_Limb]:
    """The bones worth drawing: eyes, ears and nose lie within the head."""
    return [
        _Limb(skeleton.index[start], skeleton.index[end], _THICKNESS[end.part], end.side)
        for start, end in skeleton.bones
        if end.part in _THICKNESS
    ]


@lru_cache(maxsize=4096)
def _limb_pens(colour: str, dimming: int, width: float) -> tuple[QPen, QPen]:
    """A dark stroke under a light one reads as a round limb. Pens are slow to make, so are kept."""
    light = QColor(colour).darker(dimming)
    # Qt has a much quicker way to draw lines with flat ends.
    return _round_pen(light.darker(128), width), QPen(light, 0.55 * width, c=Qt.PenCapStyle.FlatCap)


class FigurePainter:
    """A figure as one camera sees it."""

    def __init__(self, figure: Figure, project: Projection, colours: Colours) -> None:
        self.figure, self._project, self._colours = figure, project, colours
        self._side_colours = {side: colours.of_side(side) for side in (*Side, None)}
        pixels, depths = project(figure.positions)
        self._points = [QPointF(x, y) for x, y in pixels.tolist()]
        self._depths: list[float] = depths.tolist()
        self.depth = float(depths.mean())
        self.visible = bool(depths.min() > NEAREST_DEPTH)
        span = float(np.ptp(figure.positions, axis=0).max())
        build = min(max(span / _USUAL_BODY_METRES, 0.7), 1.0)
        self._scale = build * project.focal_pixels / max(self.depth, NEAREST_DEPTH)
        margin = _HEAD_RADIUS * self._scale
        self.bounds = QRectF(QPointF(*pixels.min(axis=0)), QPointF(*pixels.max(axis=0)))
        self.bounds.adjust(-margin, -margin, margin, margin)

    def paint_shadow(self, painter: QPainter, floor: float) -> None:
        x, _, z = self.figure.positions.mean(axis=0)
        rim = self._project(_SHADOW_RIM + np.array([x, floor, z]))[0]
        area = QRectF(QPointF(*rim.min(axis=0).tolist()), QPointF(*rim.max(axis=0).tolist()))
        selected = self.figure.selected
        painter.setPen(
            QPen(QColor(self._colours.accent_text), 2) if selected else Qt.PenStyle.NoPen
        )
        painter.setBrush(translucent(self._colours.accent if selected else "black", 0.16))
        # So faint an edge shows no steps, and smoothing it would triple its cost.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, selected)
        painter.drawEllipse(area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def paint_body(self, painter: QPainter) -> None:
        index, depths = self.figure.skeleton.index, self._depths
        if all(joint in index for joint in _TORSO):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(translucent(self._colours.midline, 0.2))
            painter.drawPolygon([self._points[index[joint]] for joint in _TORSO])
        limbs = _limbs_of(self.figure.skeleton)
        for limb in sorted(limbs, key=lambda each: -depths[each.start] - depths[each.end]):
            self._paint_limb(painter, limb)
        if Joint.HEAD in index:
            self._paint_head(painter, self._points[index[Joint.HEAD]])
        self._mark_inferred(painter)
        for bone in self.figure.lit:
            self._light_up(painter, bone)
        self._label_weights(painter)

    def _paint_limb(self, painter: QPainter, limb: _Limb) -> None:
        """Farther limbs are dimmer, and so are all while some are lit."""
        behind = (self._depths[limb.start] + self._depths[limb.end]) / 2 - self.depth
        dimming = 100 + 4 * min(max(round(2 + 22 * behind), 0), 9) + (45 if self.figure.lit else 0)
        width = round(2 * limb.thickness * self._scale) / 2
        shade, light = _limb_pens(self._side_colours[limb.side], dimming, width)
        line = QLineF(self._points[limb.start], self._points[limb.end])
        painter.setPen(shade)
        painter.drawLine(line)
        if line.length() > 1.5 * width:  # on a stub, the highlight would hardly show
            line.translate(-0.1 * width, -0.1 * width)
            painter.setPen(light)
            painter.drawLine(line)

    def _paint_head(self, painter: QPainter, centre: QPointF) -> None:
        radius, colour = _HEAD_RADIUS * self._scale, QColor(self._colours.midline)
        shading = QRadialGradient(centre - QPointF(radius, radius) / 3, 1.4 * radius)
        shading.setColorAt(0, colour.lighter(115))
        shading.setColorAt(1, colour.darker(150))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shading)
        painter.drawEllipse(centre, 0.9 * radius, radius)

    def _mark_inferred(self, painter: QPainter) -> None:
        if self.figure.tracking is not None:
            for joint in np.flatnonzero(self.figure.tracking < Tracking.TRACKED):
                paint_inferred_mark(
                    painter, self._points[joint], max(0.016 * self._scale, 3), self._colours
                )

    def _line(self, bone: Bone) -> QLineF | None:
        index = self.figure.skeleton.index
        if bone[0] in index and bone[1] in index:
            return QLineF(self._points[index[bone[0]]], self._points[index[bone[1]]])
        return None

    def _light_up(self, painter: QPainter, bone: Bone) -> None:
        if line := self._line(bone):
            colour = QColor(self._colours.of_side(bone[1].side))
            width = _THICKNESS.get(bone[1].part, 0.05) * self._scale
            _stroke(painter, line, translucent(colour, 0.35), width + 16)
            _stroke(painter, line, QColor(self._colours.text), width + 4)
            _stroke(painter, line, colour.lighter(110), width)

    def _label_weights(self, painter: QPainter) -> None:
        """In two columns beside the body, each with a leader: on the links they would overlap."""
        drawn = {bone: line for bone in self.figure.weights if (line := self._line(bone))}
        heaviest = max(self.figure.weights.values(), default=0) or 1
        for bone, line in drawn.items():
            if weight := self.figure.weights[bone]:
                _stroke(
                    painter,
                    line,
                    QColor(self._colours.accent),
                    0.04 * self._scale * weight / heaviest,
                )
        for outward, side in ((-1, Side.LEFT), (1, Side.RIGHT)):
            # The links of the midline are dealt to the two columns in turn.
            column = [
                bone
                for turn, bone in enumerate(drawn)
                if (bone[1].side or list(Side)[turn % 2]) is side
            ]
            x = self.bounds.center().x() + outward * (0.6 * self._scale + 24)
            for row, bone in enumerate(column):
                y = self.bounds.top() + (row + 0.5) * self.bounds.height() / len(column)
                self._call_out(painter, QPointF(x, y), drawn[bone].center(), bone)

    def _call_out(self, painter: QPainter, at: QPointF, link: QPointF, bone: Bone) -> None:
        weight, colour = self.figure.weights[bone], self._colours.of_side(bone[1].side)
        pill = QRectF(at - QPointF(21, 8), QSizeF(42, 16))
        painter.setPen(QPen(translucent(colour, 0.55), 0))
        painter.drawLine(at, link)
        painter.setBrush(QColor(self._colours.card))
        painter.drawRoundedRect(pill, 8, 8)
        painter.setPen(QColor(self._colours.text if weight else self._colours.bad))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, f"{weight:.1%}" if weight else "lost")


def paint_inferred_mark(
    painter: QPainter, centre: QPointF, radius: float, colours: Colours
) -> None:
    """A hollow ring, which reads without colour."""
    painter.setPen(QPen(QColor(colours.text), 1.5))
    painter.setBrush(QColor(colours.sky))
    painter.drawEllipse(centre, radius, radius)


def _stroke(painter: QPainter, line: QLineF, colour: QColor, width: float) -> None:
    painter.setPen(_round_pen(colour, width))
    painter.drawLine(line)


def _round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
