"""Where an Office file keeps a picture's pixels, and how it crops and turns them."""

from __future__ import annotations

import re

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.names import A, R, attribute, integer, is_true
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.pictures.source import Area, Framing, PictureSource

EMU_PER_POINT = 12_700
# Outlines that hide no more of a picture than its corners.
_BOXES = re.compile(r"rect|round\w*Rect|snip\w*Rect|flowChart(?:Alternate)?Process")
_VML_SIZE = re.compile(r"(?<![\w-])(width|height):\s*(\d{1,6}(?:\.\d{1,9})?)(pt|in|cm|px)")
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "px": 0.75}


def drawn_picture(shape: Element, part: Part) -> PictureSource:
    """From a picture, a shape that is filled with one, or an object that shows one."""
    fill = shape.find(".//{*}blipFill")
    source = _source(attribute(fill, A + "blip", R + "embed"), part)
    source.name = attribute(shape, "*/{*}cNvPr", "name") or ""
    source.is_decoration = is_marked_decorative(shape.find("*/{*}cNvPr"))
    source.is_decoration |= fill is not None and fill.find(A + "tile") is not None  # A texture.
    outline = attribute(shape, f"*/{A}prstGeom", "prst") or "rect"
    if not (_BOXES.fullmatch(outline) or outline == "ellipse") or _is_cut_by_hand(shape):
        source.identity = source.load = None
    cut = None if fill is None else fill.find(A + "srcRect")
    left, top, right, bottom = (0 if cut is None else _share(cut.get(side)) for side in "ltrb")
    source.framing = Framing(Area(left, top, 1 - right, 1 - bottom), outline == "ellipse")
    if (frame := shape.find(f"*/{A}xfrm")) is not None:
        source.size = size_of(frame.find(A + "ext"))
        source.framing = source.framing._replace(
            mirrored=is_true(frame.get("flipH")),
            upside_down=is_true(frame.get("flipV")),
            degrees=integer(frame.get("rot")) / 60_000,
        )
    return source


def old_picture(data: Element, shape: Element, part: Part) -> PictureSource:
    """In VML, which Word wrote until 2007."""
    source = _source(data.get(R + "id"), part)
    sides = ("left", "top", "right", "bottom")
    left, top, right, bottom = (_old_share(data.get(f"crop{side}", "0")) for side in sides)
    source.framing = Framing(Area(left, top, 1 - right, 1 - bottom))
    stated = _VML_SIZE.findall(shape.get("style", ""))
    size = {side: float(length) * _POINTS[unit] for side, length, unit in stated}
    source.size = (size["width"], size["height"]) if len(size) == 2 else None
    return source


def size_of(extent: Element | None) -> tuple[float, float] | None:
    if extent is None:
        return None
    width, height = (integer(extent.get(side)) / EMU_PER_POINT for side in ("cx", "cy"))
    return (width, height) if width > 0 and height > 0 else None


def is_marked_decorative(properties: Element | None) -> bool:
    return is_true(attribute(properties, ".//{*}decorative", "val"))


def _source(identifier: str | None, part: Part) -> PictureSource:
    target = part.related(identifier)
    if target is None:
        return PictureSource()
    archive = part.package.archive
    return PictureSource(
        (archive, archive.checksum(target.name)), lambda: archive.read(target.name)
    )


def _is_cut_by_hand(shape: Element) -> bool:
    """Some programs draw even a plain frame as a path of its four corners."""
    outline = shape.find(f"*/{A}custGeom")
    points = (
        {(p.get("x"), p.get("y")) for p in outline.iter(A + "pt")} if outline is not None else ()
    )
    return len({x for x, _ in points}) > 2 or len({y for _, y in points}) > 2 or len(points) == 3


def _share(value: str | None) -> float:
    """In thousandths of a percent, or percent in a strict file. Below 0 it adds a margin."""
    if value and value.endswith("%"):
        return max(_number(value[:-1]) / 100, 0)
    return max(integer(value) / 100_000, 0)


def _old_share(value: str) -> float:
    scale = {"f": 65_536, "%": 100}.get(value[-1:], 1)
    return max(_number(value.rstrip("f%")) / scale, 0)


def _number(text: str) -> float:
    return float(text) if re.fullmatch(r"-?(?:\d{1,9}\.?\d*|\.\d+)", text) else 0
