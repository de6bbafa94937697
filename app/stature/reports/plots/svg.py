"""SVG that looks the same in every viewer, from drawings on a `QPainter`."""

import re
from collections.abc import Callable, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from PySide6.QtCore import QBuffer, QPointF, QRect, QRectF, QSize
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtSvg import QSvgGenerator

Layer = tuple[Callable[[QPainter], None], QRectF | None]
"""Something to paint, and the area to which it is clipped, if any."""

_SVG = "http://www.w3.org/2000/svg"
_NUMBER = r"-?[\d.]+(?:e[-+]?\d+)?"
_POINT = re.compile(f"({_NUMBER}),({_NUMBER})")


def layered_svg(layers: Sequence[Layer], size: QSize, dpi: int) -> bytes:
    """The layers, bottom first. They are clipped here, as Qt's own clips outlast their scope."""
    documents = [_generate(paint, size, dpi) for paint, _ in layers]
    root = Element(documents[0].tag, documents[0].attrib | {"version": "1.1"})
    for turn, (document, (_, area)) in enumerate(zip(documents, layers, strict=True)):
        layer = SubElement(root, "g")
        if area is not None:
            sides = {"x": area.x(), "y": area.y(), "width": area.width(), "height": area.height()}
            clip = SubElement(root, "clipPath", id=f"area{turn}")
            SubElement(clip, "rect", {name: f"{value:.2f}" for name, value in sides.items()})
            layer.set("clip-path", f"url(#area{turn})")
        for drawing in document.findall(f"{{{_SVG}}}g"):
            drawing[:] = [_in_page_units(group) for group in drawing if len(group)]
            layer.append(drawing)
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def _generate(paint: Callable[[QPainter], None], size: QSize, dpi: int) -> Element:
    buffer, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setResolution(dpi)
    svg.setSize(size)
    svg.setViewBox(QRect(0, 0, size.width(), size.height()))
    with QPainter(svg) as painter:
        paint(painter)
    return ElementTree.fromstring(bytes(buffer.data().data()))


def _in_page_units(group: Element) -> Element:
    """Apply a group's transform to its lines' points.

    Qt keeps lines in the plot's units and marks them "non-scaling-stroke". Viewers that ignore
    the mark would draw them one unit wide.
    """
    shapes = [
        (shape, key)
        for shape in group
        for key in ("d", "points")
        if key in shape.attrib and shape.get("vector-effect") == "non-scaling-stroke"
    ]
    if len(shapes) < len(group) or "transform" not in group.attrib:
        return group
    transform = QTransform(*map(float, re.findall(_NUMBER, group.attrib.pop("transform"))))

    def moved(match: re.Match[str]) -> str:
        point = transform.map(QPointF(float(match[1]), float(match[2])))
        return f"{point.x():.2f},{point.y():.2f}"

    for shape, key in shapes:
        shape.set(key, _POINT.sub(moved, shape.attrib[key]))
        del shape.attrib["vector-effect"]
    return group
