"""Word's formatting, worked out through its chains of styles."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.fonts import is_monospaced
from teachers_aid.reading.ooxml.names import VAL, W, attribute, integer, is_on, is_true
from teachers_aid.reading.spans import BOLD, CODE, ITALIC, LOWERED, RAISED, STRUCK, UNDERLINED

_SWITCHES = {W + "b": BOLD, W + "i": ITALIC, W + "strike": STRUCK, W + "dstrike": STRUCK}
_POSITIONS = {"superscript": RAISED, "subscript": LOWERED}
# Word stores the English name of a built-in style, whatever language it shows it in.
_HEADING_NAME = re.compile(r"heading ?([1-9])")
_ROLES = {
    "title": re.compile(r"title"),
    "quote": re.compile(r"(intense |block ?)?quot(e|ations?)|block text"),
    "code": re.compile(r"(source|html)? ?code ?(block|char)?|verbatim char|.*preformatted.*"),
    "caption": re.compile(r"(image |figure )?caption"),
    "contents": re.compile(r"(toc|contents) ?\d|table of figures"),
    "": re.compile(r"subtitle"),
}
_RUN_STYLE = W + "rStyle"
_MAX_CHAIN = 50
_SHADE = f"{W}pPr/{W}shd"
_HIGHLIGHTS = {"none": "", "white": "FFFFFF", "black": "000000", "yellow": "FFFF00"}
_WORD_2010 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_OUTLINES = frozenset(
    [W + name for name in ("outline", "shadow", "emboss", "imprint")]
    + [_WORD_2010 + name for name in ("textOutline", "shadow", "glow", "textFill")]
)


class RunFormat(NamedTuple):
    format: int = 0
    hidden: bool = False
    font: str = ""
    size: int = 20
    # Colours, as hexadecimal. "?" is one that is not known.
    ink: str = ""
    shade: str = ""
    highlight: str = ""
    has_outline: bool = False

    def changed_by(self, properties: Element | None) -> RunFormat:
        if properties is None:
            return self
        look, hidden, font, size, ink, shade, highlight, has_outline = self
        for child in properties:
            tag = child.tag
            if bit := _SWITCHES.get(tag):
                look = look | bit if is_on(child) else look & ~bit
            elif tag == W + "rFonts":
                if name := child.get(W + "asciiTheme") or child.get(W + "ascii"):
                    font, look = name, look & ~CODE | CODE * is_monospaced(name)
            elif tag == W + "sz":
                size = integer(child.get(VAL), size)
            elif tag == W + "vertAlign":
                look = look & ~(RAISED | LOWERED) | _POSITIONS.get(child.get(VAL, ""), 0)
            elif tag == W + "u":
                look = look & ~UNDERLINED | UNDERLINED * (child.get(VAL, "none") != "none")
            elif tag == W + "vanish":
                hidden = is_on(child)
            elif tag == W + "color":
                ink = child.get(VAL, "").replace("auto", "")
            elif tag == W + "shd":
                shade = shade_of(child)
            elif tag == W + "highlight":
                highlight = _HIGHLIGHTS.get(child.get(VAL, ""), "?")
            elif tag in _OUTLINES:
                has_outline |= child.find("{*}noFill") is None and child.get(VAL) != "0"
        return RunFormat(look, hidden, font, size, ink, shade, highlight, has_outline)


def shade_of(shading: Element | None) -> str:
    if shading is None or shading.get(VAL) == "nil":
        return ""
    is_pattern = shading.get(VAL, "clear") != "clear"
    return "?" if is_pattern else shading.get(W + "fill", "").replace("auto", "")


class ParagraphFormat(NamedTuple):
    level: int = 0
    role: str = ""
    list_id: str | None = None
    list_level: int | None = None
    indent: int | None = None
    is_centred: bool = False
    opens_page: bool = False

    def changed_by(self, properties: Element | None) -> ParagraphFormat:
        if properties is None:
            return self
        level, role, list_id, list_level, indent, is_centred, opens_page = self
        for child in properties:
            tag = child.tag
            if tag == W + "outlineLvl":
                outline = integer(child.get(VAL), 9)
                level = outline + 1 if 0 <= outline < 9 else 0
            elif tag == W + "numPr":
                values = {each.tag: each.get(VAL) for each in child}
                list_id = values.get(W + "numId") or list_id
                if (stated := values.get(W + "ilvl")) is not None:
                    list_level = integer(stated)
                indent = None  # The list's own indent replaces an inherited one.
            elif tag == W + "ind" and (left := left_indent(child)) is not None:
                indent = left
            elif tag == W + "jc":
                is_centred = child.get(VAL) == "center"
            elif tag == W + "pageBreakBefore":
                opens_page = is_on(child)
        return ParagraphFormat(level, role, list_id, list_level, indent, is_centred, opens_page)


def left_indent(indents: Element | None) -> int | None:
    """In twentieths of a point. Strict files give points instead."""
    value = None if indents is None else indents.get(W + "left") or indents.get(W + "start")
    if value is None:
        return None
    return integer(value[:-2]) * 20 if value.endswith("pt") else integer(value)


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self._styles = {style.get(W + "styleId", ""): style for style in styles}
        defaults = (
            identifier
            for identifier, style in self._styles.items()
            if style.get(W + "type") == "paragraph" and is_true(style.get(W + "default"))
        )
        self.default = next(defaults, "")
        base = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._base = RunFormat().changed_by(base)
        # Asked for each paragraph with coloured text.
        self.shade, self.shades_cells = cache(self._shade), cache(self._shades_cells)
        # Asked for each item of a list.
        self.lineage = cache(self._lineage)
        self._paragraphs: dict[str, ParagraphFormat] = {}
        self._runs: dict[tuple[str, str], RunFormat] = {}

    def paragraph(self, style: str) -> ParagraphFormat:
        if style not in self._paragraphs:
            found = ParagraphFormat()
            for name, element in self._chain(style):
                if heading := _HEADING_NAME.fullmatch(name):
                    found = found._replace(level=int(heading[1]), role="")
                elif (role := _role(name)) is not None:
                    found = found._replace(level=0, role=role)
                found = found.changed_by(None if element is None else element.find(W + "pPr"))
            self._paragraphs[style] = found
        return self._paragraphs[style]

    def run(self, paragraph_style: str, properties: Element | None) -> RunFormat:
        key = paragraph_style, ""
        for child in () if properties is None else properties:
            if child.tag == _RUN_STYLE:
                key = paragraph_style, key[1] + child.get(VAL, "")
        if key not in self._runs:
            found = self._base
            for name, element in self._chain(key[0]) + self._chain(key[1]):
                found = found.changed_by(None if element is None else element.find(W + "rPr"))
                if _role(name) == "code":
                    found = found._replace(format=found.format | CODE)
            self._runs[key] = found
        return self._runs[key].changed_by(properties)

    def _shade(self, style: str) -> str:
        """Behind the paragraphs in a style."""
        found = (each for _, e in self._chain(style) if e is not None for each in e.findall(_SHADE))
        return shade_of([None, *found][-1])

    def _shades_cells(self, style: str) -> bool:
        """Whether a table's style colours any of its cells."""
        chain = (element for _, element in self._chain(style) if element is not None)
        return any(shade_of(each) for element in chain for each in element.iter(W + "shd"))

    def _lineage(self, style: str) -> list[str]:
        """A style and those that it is based on, the nearest first."""
        found: list[str] = []
        while style and style not in found and len(found) < _MAX_CHAIN:
            found.append(style)
            style = attribute(self._styles.get(style), W + "basedOn") or ""
        return found

    def _chain(self, style: str) -> list[tuple[str, Element | None]]:
        """Names and definitions, the most basic first. An undefined style goes by its id."""
        elements = [(key, self._styles.get(key)) for key in reversed(self.lineage(style))]
        return [((attribute(e, W + "name") or key).lower(), e) for key, e in elements]


def _role(name: str) -> str | None:
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(name[:99])), None)
