"""Charts and SmartArt, which Word and PowerPoint both keep in parts of their own."""

from __future__ import annotations

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.blocks import Block
from teachers_aid.reading.ooxml.charts import read_chart
from teachers_aid.reading.ooxml.names import CX, DGM, C, R
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.ooxml.smartart import read_smartart
from teachers_aid.translation import gettext_noop

GRAPHICS = (C + "chart", CX + "chart", DGM + "relIds")
OBJECT_NOTICE = gettext_noop(
    "Embedded objects, such as sheets and old-style equations, were not read."
)


def read_graphic(reference: Element, part: Part) -> list[Block]:
    if reference.tag == DGM + "relIds":
        data = part.content(reference.get(R + "dm"))
        return read_smartart(data) if data else []
    chart = part.content(reference.get(R + "id"))
    return read_chart(chart) if chart else []
