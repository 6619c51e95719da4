"""SmartArt as the nested list that its author typed."""

from __future__ import annotations

from collections import defaultdict

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.blocks import BULLET, Block, Paragraph
from teachers_aid.reading.ooxml.drawing_text import paragraphs
from teachers_aid.reading.ooxml.names import DGM, integer
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.spans import Span


def read_smartart(part: Part) -> list[Block]:
    points = {point.get("modelId"): point for point in part.root.iter(DGM + "pt")}
    children: dict[str | None, list[str | None]] = defaultdict(list)
    for link in sorted(part.root.iter(DGM + "cxn"), key=lambda link: integer(link.get("srcOrd"))):
        if link.get("type", "parOf") == "parOf":
            # The arrows before and after a shape can carry words too.
            ends = ("parTransId", "destId", "sibTransId")
            children[link.get("srcId")] += [link.get(end) for end in ends]
    # The tree from its root, and then any point that it did not reach.
    roots = sorted(points, key=lambda key: points[key].get("type") != "doc")
    waiting = [(key, 0) for key in reversed(roots)]
    items: list[Block] = []
    while waiting:
        key, depth = waiting.pop()
        if (point := points.pop(key, None)) is not None:
            items.append(Paragraph(_spans(point, part), label=BULLET, depth=(depth,)))
            waiting += [(child, depth + 1) for child in reversed(children[key])]
    return items


def _spans(point: Element, part: Part) -> list[Span]:
    lines = (line for body in point.iterchildren(DGM + "t") for line in paragraphs(body, part))
    return [span for line in lines for span in (*line.spans, Span("\n"))]
