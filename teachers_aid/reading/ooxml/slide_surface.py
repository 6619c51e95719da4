"""What lies where on a slide, and over what. That decides which text and pixels can be seen."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from teachers_aid.reading import visibility
from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.colours import fill_of, is_clear, roles_of
from teachers_aid.reading.ooxml.names import A, P, attribute, integer, is_true
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.ooxml.pictures import EMU_PER_POINT, drawn_picture
from teachers_aid.reading.ooxml.slide_layouts import Template, own_box, placeholder
from teachers_aid.reading.ooxml.slide_order import Box
from teachers_aid.reading.pictures.source import WHOLE, Area, PictureSource
from teachers_aid.reading.visibility import WHITE, Colour

_DRAWN = (P + "sp", P + "pic", P + "graphicFrame")
_BACKGROUND_SHARE = 0.9
# Past this many shapes, the work of comparing each with each is not done.
_MOST_SHAPES = 500


@dataclass(frozen=True)
class _Layer:
    shape: Element
    # None where neither the shape nor its layout says.
    area: Area | None
    # The shapes that a placeholder takes its look from, the nearest first.
    models: tuple[Element, ...] = ()


class Surface:
    def __init__(self, part: Part, layout: Template, size: tuple[int, int] | None) -> None:
        self._part, self._layout, self._size = part, layout, size

    def remove_unseen_text(self, shape: Element, box: Box | None) -> bool:
        """Empty the runs that cannot be seen. Returns whether the whole shape is off the slide."""
        is_off = self._is_off(shape, box)
        for text in shape.iter(A + "t"):
            look = text.getprevious()
            is_doubtful = look is not None and (len(look) or look.get("sz"))
            if (text.text or "").strip() and (is_off or (is_doubtful and self._hides(look, shape))):
                self._part.package.notice(visibility.NOTICE)
                text.text = " "
        return is_off

    def picture(self, shape: Element) -> PictureSource:
        source = drawn_picture(shape, self._part)
        layer = self._layers.get(shape)
        if layer is None or layer.area is None or self._size is None:
            return source
        area = _turned(layer.area, source.framing.degrees, self._size)
        source.place = area & WHOLE
        source.size = (
            (area.right - area.left) * self._size[0] / EMU_PER_POINT,
            (area.bottom - area.top) * self._size[1] / EMU_PER_POINT,
        )
        layers = list(self._layers.values())
        above = layers[layers.index(layer) + 1 :]
        source.is_decoration |= source.place.size >= _BACKGROUND_SHARE and any(
            (text.text or "").strip() for each in above for text in each.shape.iter(A + "t")
        )
        covers = tuple(self._covers(area, above))
        on_page = WHOLE if self._has_motion or source.place == area else source.place.within(area)
        source.framing = source.framing._replace(covers=covers, on_page=on_page)
        return source

    def _covers(self, area: Area, above: list[_Layer]) -> Iterator[tuple[Area, str]]:
        """A shape that is animated hides the picture only for a while."""
        animated = {target.get("spid") for target in self._part.root.iter(P + "spTgt")}
        for layer in above:
            outline = attribute(layer.shape, f"{P}spPr/{A}prstGeom", "prst")
            is_still = attribute(layer.shape, f"*/{P}cNvPr", "id") not in animated
            is_square = not integer(attribute(layer.shape, f"{P}spPr/{A}xfrm", "rot")) % 10_800_000
            fill = self._fill(layer) if outline in ("rect", "roundRect", "ellipse") else None
            if fill is None or fill.tag not in (A + "solidFill", A + "fillRef"):
                continue
            is_opaque = integer(attribute(fill, f"*/{A}alpha", "val"), 100_000) >= 100_000
            if is_still and is_square and is_opaque and layer.area and (layer.area & area).size:
                colour = self._colour(fill) or (128, 128, 128)
                yield (layer.area & area).within(area), f"#{bytes(colour).hex()}"

    def _is_off(self, shape: Element, box: Box | None) -> bool:
        if self._size is None:
            return False
        if shape.getparent() is not self._tree:
            area = layer.area if (layer := self._layers.get(shape)) else None
        else:
            area = box and self._area(box)
        if area is None or (max(area[:2]) < 1 and min(area[2:]) > 0):
            return False
        degrees = integer(attribute(shape, f"*/{A}xfrm", "rot")) / 60_000
        area = _turned(area, degrees, self._size)
        return (max(area[:2]) >= 1 or min(area[2:]) < 0) and not self._has_motion

    def _hides(self, look: Element | None, shape: Element) -> bool:
        assert look is not None
        if 0 < integer(look.get("sz")) < visibility.SMALLEST_POINTS * 100:
            return True
        fill = fill_of(look)
        if fill is None or self._shows_otherwise(look):
            return False
        if is_clear(fill):
            return True
        ink = self._colour(fill)
        if highlight := look.findall(A + "highlight"):
            return visibility.blends(ink, self._colour(highlight[0]))
        if cells := list(look.iterancestors(A + "tc")):
            # Without a fill of its own, a cell has that of the table's style.
            return visibility.blends(ink, self._colour(fill_of(cells[0].find(A + "tcPr"))))
        return ink is not None and self._is_all_on(ink, shape)

    def _shows_otherwise(self, look: Element) -> bool:
        """By an outline or a shadow, or in the colour of a link."""
        outline = fill_of(look.find(A + "ln"))
        extras = (f"{A}effectLst/*", A + "hlinkClick")
        has_extras = any(look.find(path) is not None for path in extras)
        return has_extras or (outline is not None and not is_clear(outline))

    def _is_all_on(self, ink: Colour, shape: Element) -> bool:
        """Whether everything that shows behind the shape's text has this colour."""
        own = self._layers.get(shape)
        if own is None:
            return False
        layers = [*self._template_layers, *self._layers.values()]
        for layer in reversed(layers[: layers.index(own) + 1]):
            shared = own.area & layer.area if own.area and layer.area else None
            fill = self._fill(layer)
            if (shared and not shared.size) or (fill is not None and is_clear(fill)):
                continue
            if fill is None and layer.shape.tag == P + "sp":
                continue
            if not visibility.blends(ink, self._colour(fill)):
                return False
            if layer is own or (shared and shared == own.area):
                return True
        return visibility.blends(ink, self._background)

    def _fill(self, layer: _Layer) -> Element | None:
        if layer.shape.tag != P + "sp":
            return None
        for shape in (layer.shape, *layer.models):
            if (fill := fill_of(shape.find(P + "spPr"))) is not None:
                return fill
            styled = shape.find(f"{P}style/{A}fillRef")
            if styled is not None and styled.get("idx") != "0":
                return styled
        return None

    def _colour(self, fill: Element | None) -> Colour | None:
        # A theme's first fill is plain. Its others may be gradients or pictures.
        is_plain = fill is not None and (
            fill.tag in (A + "solidFill", A + "highlight") or fill.get("idx") in ("1", "1001")
        )
        return self._layout.palette.colour(fill, self._roles) if is_plain else None

    @cached_property
    def _roots(self) -> list[Element]:
        return [self._part.root, *self._layout.roots]

    @cached_property
    def _tree(self) -> Element | None:
        return self._part.root.find(f"{P}cSld/{P}spTree")

    @cached_property
    def _roles(self) -> Mapping[str, str]:
        own = (m for r in self._roots for m in r.iterfind(f"{P}clrMapOvr/{A}overrideClrMapping"))
        return next(map(roles_of, own), self._layout.palette.roles)

    @cached_property
    def _background(self) -> Colour | None:
        for root in self._roots:
            for stated in root.iterfind(f"{P}cSld/{P}bg/*"):
                return self._colour(stated if stated.tag == P + "bgRef" else fill_of(stated))
        return WHITE

    @cached_property
    def _has_motion(self) -> bool:
        """A path can bring a shape in from beside the slide."""
        return self._part.root.find(f"{P}timing//{P}animMotion") is not None

    @cached_property
    def _layers(self) -> dict[Element, _Layer]:
        layers = list(self._walk(self._tree))
        return {layer.shape: layer for layer in layers} if len(layers) <= _MOST_SHAPES else {}

    @cached_property
    def _template_layers(self) -> list[_Layer]:
        trees = (root.find(f"{P}cSld/{P}spTree") for root in reversed(self._layout.roots))
        layers = (layer for tree in trees for layer in self._walk(tree))
        return [layer for layer in layers if placeholder(layer.shape) is None]

    def _walk(self, group: Element | None) -> Iterator[_Layer]:
        """From the bottom up."""
        for shape in () if group is None else group.iterchildren(*_DRAWN, P + "grpSp"):
            if is_true(attribute(shape, f"*/{P}cNvPr", "hidden")):
                continue
            if shape.tag == P + "grpSp":
                for layer in self._walk(shape):
                    yield _Layer(layer.shape, self._out_of(shape, layer.area), layer.models)
                continue
            holder = placeholder(shape)
            inherited = None if holder is None else self._layout.inherited(holder)
            box = own_box(shape) or (inherited and inherited.box)
            yield _Layer(
                shape, self._area(box) if box else None, inherited.shapes if inherited else ()
            )

    def _out_of(self, group: Element, area: Area | None) -> Area | None:
        """A group's shapes are placed on a grid of its own."""
        frame, box = group.find(f"{P}grpSpPr/{A}xfrm"), own_box(group)
        if frame is None or box is None or area is None:
            return area
        if integer(frame.get("rot")) or is_true(frame.get("flipH")) or is_true(frame.get("flipV")):
            return self._area(box)
        edges = (("chOff", "x"), ("chOff", "y"), ("chExt", "cx"), ("chExt", "cy"))
        grid = Box(*(integer(attribute(frame, A + tag, name)) for tag, name in edges))
        if not (grid.width and grid.height):
            return area
        return area.within(self._area(grid)).within(WHOLE.within(self._area(box)))

    def _area(self, box: Box) -> Area:
        width, height = self._size or (1, 1)
        right, bottom = box.left + box.width, box.top + box.height
        return Area(box.left / width, box.top / height, right / width, bottom / height)


def _turned(area: Area, degrees: float, size: tuple[int, int]) -> Area:
    """The area that a shape takes up once it is turned about its middle."""
    if not degrees % 180:
        return area
    cos, sin = abs(math.cos(math.radians(degrees))), abs(math.sin(math.radians(degrees)))
    width, height = (area.right - area.left) * size[0], (area.bottom - area.top) * size[1]
    across = (width * cos + height * sin) / size[0] / 2
    down = (width * sin + height * cos) / size[1] / 2
    x, y = (area.left + area.right) / 2, (area.top + area.bottom) / 2
    return Area(x - across, y - down, x + across, y + down)
