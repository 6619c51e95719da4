"""The text of shapes, tables, charts and SmartArt, which share one markup (DrawingML)."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain

from teachers_aid.reading.elements import Element
from teachers_aid.reading.numerals import numeral
from teachers_aid.reading.ooxml import fonts
from teachers_aid.reading.ooxml.blocks import BULLET, Block, Paragraph, Table
from teachers_aid.reading.ooxml.equations import equation
from teachers_aid.reading.ooxml.names import A, R, attribute, integer, is_true
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.spans import (
    BOLD,
    CODE,
    ITALIC,
    LOWERED,
    RAISED,
    STRUCK,
    UNDERLINED,
    Span,
    is_blank,
)

_BULLETS = (A + "buNone", A + "buAutoNum", A + "buChar", A + "buBlip")
# A control character is stored as _x000B_, and only ever means a break.
_BREAK = re.compile(r"_x000[ABD]_|\r")
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def paragraphs(body: Element, part: Part, inherited: Sequence[Element] = ()) -> list[Paragraph]:
    """The paragraphs of a text body. `inherited` holds list styles, the nearest first."""
    list_styles = [*body.iterchildren(A + "lstStyle"), *inherited]
    counts: dict[int, tuple[tuple[str, int], int]] = {}
    found = []
    for element in body.iterchildren(A + "p"):
        own = element.find(A + "pPr")
        level = 0 if own is None else min(max(integer(own.get("lvl")), 0), 8)
        paragraph = Paragraph(_spans(element, part), depth=(level,))
        if not is_blank(paragraph.spans):
            paragraph.label = _label(_bullet(own, list_styles, level), level, counts)
            paragraph.size = _size(element)
        found.append(paragraph)
    return found


def table(element: Element, part: Part) -> Table:
    rows = element.iterchildren(A + "tr")
    return Table([[_cell(cell, part) for cell in row.iterchildren(A + "tc")] for row in rows])


def description(properties: Element | None) -> str:
    """A drawing's alternative text."""
    return "" if properties is None else properties.get("descr") or properties.get("title") or ""


def link(properties: Element | None, part: Part) -> str:
    return part.address(attribute(properties, A + "hlinkClick", R + "id"))


def _cell(cell: Element, part: Part) -> list[Block]:
    body = cell.find(A + "txBody")
    covered = is_true(cell.get("hMerge")) or is_true(cell.get("vMerge"))
    return [] if covered or body is None else [*paragraphs(body, part)]


def _size(paragraph: Element) -> int:
    return next((integer(run.get("sz")) for run in paragraph.iter(A + "rPr")), 0)


def _bullet(own: Element | None, list_styles: list[Element], level: int) -> Element | None:
    inherited = (h for style in list_styles for h in style.iterchildren(f"{A}lvl{level + 1}pPr"))
    holders = inherited if own is None else chain([own], inherited)
    return next((bullet for holder in holders for bullet in holder.iterchildren(*_BULLETS)), None)


def _label(
    bullet: Element | None, level: int, counts: dict[int, tuple[tuple[str, int], int]]
) -> str:
    """A count carries on past deeper paragraphs, and ends at any other."""
    previous = counts.get(level)
    for ended in [key for key in counts if key >= level]:
        del counts[ended]
    if bullet is None or bullet.tag == A + "buNone":
        return ""
    if bullet.tag != A + "buAutoNum":
        return BULLET
    scheme, start = bullet.get("type", ""), integer(bullet.get("startAt"), 1)
    number = previous[1] + 1 if previous and previous[0] == (scheme, start) else start
    counts[level] = (scheme, start), number
    style = next((v for key, v in _NUMERALS.items() if scheme.startswith(key)), "decimal")
    pattern = next((v for key, v in _PUNCTUATION.items() if scheme.endswith(key)), "{}.")
    return pattern.format(numeral(number, style))


def _spans(paragraph: Element, part: Part) -> list[Span]:
    spans = []
    for child in paragraph:
        if child.tag in (A + "r", A + "fld"):
            spans.append(_run(child, part))
        elif child.tag == A + "br":
            spans.append(Span("\n"))
        else:
            spans += equation(child)
    return spans


def _run(run: Element, part: Part) -> Span:
    text = _BREAK.sub("\n", run.findtext(A + "t") or "")
    properties = run.find(A + "rPr")
    if properties is None:
        return Span(fonts.as_shown(text))
    font = attribute(properties, A + "latin", "typeface") or ""
    text = fonts.private_symbols(text, attribute(properties, A + "sym", "typeface") or font)
    address = link(properties, part)
    baseline = integer(properties.get("baseline", "").rstrip("%"))
    look = (
        BOLD * is_true(properties.get("b"))
        | ITALIC * is_true(properties.get("i"))
        | STRUCK * (properties.get("strike", "noStrike") != "noStrike")
        | UNDERLINED * (properties.get("u", "none") != "none" and not address)
        | RAISED * (baseline > 0)
        | LOWERED * (baseline < 0)
        | CODE * fonts.is_monospaced(font)
    )
    return Span(fonts.as_shown(text, font), look, address)
