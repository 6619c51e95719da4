"""What a placeholder takes from its layout and its master: its position and its bullets."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.colours import Palette
from teachers_aid.reading.ooxml.names import A, P, integer
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.ooxml.slide_order import Box

# The placeholder of a master that each kind of placeholder follows. The rest follow "body".
_ON_MASTER = {"ctrTitle": "title", **{kind: kind for kind in ("title", "dt", "ftr", "sldNum")}}


class Inherited(NamedTuple):
    box: Box | None = None
    list_styles: tuple[Element, ...] = ()
    # The placeholders of the layout and the master.
    shapes: tuple[Element, ...] = ()


def placeholder(shape: Element) -> Element | None:
    return shape.find(f"*/{P}nvPr/{P}ph")


def own_box(shape: Element) -> Box | None:
    frame = shape.find(P + "xfrm" if shape.tag == P + "graphicFrame" else f"*/{A}xfrm")
    offset, size = (None, None) if frame is None else (frame.find(A + "off"), frame.find(A + "ext"))
    if offset is None or size is None:
        return None
    return Box(*map(integer, (offset.get("x"), offset.get("y"), size.get("cx"), size.get("cy"))))


class Template:
    """A layout or a master."""

    def __init__(self, part: Part | None, master: Template | None) -> None:
        self._part, self._master = part, master
        # Its own XML, then its master's.
        self.roots: list[Element] = ([part.root] if part else []) + (master.roots if master else [])
        self._by_index: dict[str, Element] = {}
        self._by_kind: dict[str, Element] = {}
        self._body_style = part.root.findall(f"{P}txStyles/{P}bodyStyle") if part else []
        for shape in part.root.iter(P + "sp") if part else ():
            if (holder := placeholder(shape)) is not None:
                self._by_index.setdefault(holder.get("idx", "0"), shape)
                self._by_kind.setdefault(holder.get("type", "body"), shape)

    @cached_property
    def palette(self) -> Palette:
        return self._master.palette if self._master else Palette(self._part)

    def inherited(self, holder: Element) -> Inherited:
        kind = holder.get("type", "body")
        if self._master:
            shape = self._by_index.get(holder.get("idx", "0"), self._by_kind.get(kind))
            further = self._master.inherited(holder)
        else:
            kind = _ON_MASTER.get(kind, "body")
            shape = self._by_kind.get(kind)
            further = Inherited(None, tuple(self._body_style if kind == "body" else ()))
        if shape is None:
            return further
        list_styles = shape.findall(f"{P}txBody/{A}lstStyle")
        return Inherited(
            own_box(shape) or further.box,
            (*list_styles, *further.list_styles),
            (shape, *further.shapes),
        )


class Templates:
    """The layouts and masters of one deck, each read once."""

    def __init__(self) -> None:
        self._layouts: dict[str, Template] = {}
        self._masters: dict[str, Template] = {}

    def layout_of(self, slide: Part) -> Template:
        layout = slide.first("slideLayout")
        name = layout.name if layout else ""
        if name not in self._layouts:
            self._layouts[name] = Template(layout, self._master(layout))
        return self._layouts[name]

    def _master(self, layout: Part | None) -> Template:
        master = layout.first("slideMaster") if layout else None
        name = master.name if master else ""
        if name not in self._masters:
            self._masters[name] = Template(master, None)
        return self._masters[name]
