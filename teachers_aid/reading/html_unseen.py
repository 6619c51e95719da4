"""Takes out of a web page what a browser would not show. No linked style sheet is opened."""

from __future__ import annotations

import re
from typing import NamedTuple

from lxml import etree

from teachers_aid.reading import visibility
from teachers_aid.reading.elements import Element, all_text, select
from teachers_aid.reading.html_styles import Style, Styles, paint_of, paints
from teachers_aid.reading.visibility import WHITE, Colour

NOT_CONTENT = (
    *("head", "title", "script", "style", "template", "noscript", "nav", "button", "select"),
    *("iframe", "object", "svg", "canvas", "audio", "video", "dialog", "rp", "annotation"),
)
_FONT = re.compile(r"(?i)<font\b(?![^<>]*(?:style|class|hidden|color=.?(?:#?f|white)))[^<>]*>")
_RECOLOURED = "data-recoloured"
_STYLED = "//style|//*[@hidden or @style or @role or @color or @text]"
_LENGTH = re.compile(r"(-?\d{0,9}\.?\d{1,9})(px|pt|r?em|%|)")
_USUAL_POINTS = 12.0
_FAR_OFF_THE_PAGE = -700
_FAINTEST_OPACITY = visibility.FAINTEST / 255
# With one of these, letters show whatever their colour and their ground's.
_EFFECTS = ("text-shadow", "text-stroke", "text-stroke-width", "text-fill-color", "mix-blend-mode")


class _Look(NamedTuple):
    """What an element passes on to those inside it."""

    ground: Colour | None
    ink: Colour | None = None
    is_clear: bool = False
    points: float = _USUAL_POINTS
    is_hidden: bool = False
    has_effect: bool = False
    # It may lie over something else, as a scan's text does.
    is_layered: bool = False

    @property
    def hides(self) -> bool:
        if self.is_hidden or self.points < visibility.SMALLEST_POINTS:
            return True
        is_lost = not self.is_layered if self.is_clear else visibility.blends(self.ink, self.ground)
        return is_lost and not self.has_effect


def without_idle_fonts(source: str) -> str:
    """Old pages leave <font> open in paragraph after paragraph. Most of them hide nothing."""
    mark = f"<template {_RECOLOURED}></template>"
    return _FONT.sub(lambda tag: mark if "color" in tag[0].lower() else "", source)


def is_speakers(element: Element) -> bool:
    """As in reveal.js."""
    return element.tag == "aside" and "notes" in element.get("class", "").split()


def remove_unseen(root: Element) -> bool:
    """Returns whether any text went that would otherwise have been content."""
    lost_text = bool(select(root, _STYLED)) and _Page(root).remove_unseen()
    etree.strip_elements(root, *NOT_CONTENT, with_tail=False)
    return lost_text


class _Page:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._styles = Styles(root)
        self._root_points = _USUAL_POINTS
        self._lost_text = False

    def remove_unseen(self) -> bool:
        is_dark = select(self._root, "//meta[@name='color-scheme'][contains(@content, 'dark')]")
        outside = _Look(None if is_dark else WHITE)
        style = self._styles.of(self._root)
        look = self._look(self._root, style, outside)
        self._root_points = look.points
        self._visit(self._root, look)
        return self._lost_text

    def _visit(self, element: Element, look: _Look) -> None:
        if look.hides:
            self._blank(element)
        shown = []
        for child in element:
            style = self._styles.of(child)
            if child.get("role") == "navigation" or (child.tag == "img" and look.is_hidden):
                child.tag = "template"
            elif _is_gone(child, style):
                etree.strip_elements(child, *NOT_CONTENT, with_tail=False)
                self._lost_text |= child.tag not in NOT_CONTENT and bool(all_text(child).strip())
                child.tag = "template"
            else:
                shown.append((child, style))
        if any(_is_backdrop(child, style) for child, style in shown):
            look = look._replace(ground=None, is_layered=True)
        for child, style in shown:
            if child.tag not in NOT_CONTENT and not is_speakers(child):
                self._visit(child, self._look(child, style, look))

    def _blank(self, element: Element) -> None:
        """Its own words only: what is inside it may be styled to show."""
        if (element.text or "").strip():
            element.text, self._lost_text = " ", True
        for child in element:
            if (child.tail or "").strip():
                child.tail, self._lost_text = " ", True

    def _look(self, element: Element, style: Style, look: _Look) -> _Look:
        if not self._styles.is_complete:  # An unread rule may set any of these.
            look = look._replace(ground=None, ink=None, is_clear=False, points=_USUAL_POINTS)
        if element.tag == "mark":
            look = look._replace(ground=None)
        if element.tag == "a" and "href" in element.attrib:
            look = look._replace(ink=None, is_clear=False)
        if style:
            look = self._with_letters(_with_ground(look, style), style)
        if len(element) and element.find(f"template[@{_RECOLOURED}]") is not None:
            look = look._replace(ink=None, is_clear=False)
        return look

    def _with_letters(self, look: _Look, style: Style) -> _Look:
        if style.get("color", "inherit") not in ("inherit", "currentcolor"):
            ink, opacity = paint_of(style["color"])
            look = look._replace(ink=ink, is_clear=opacity <= _FAINTEST_OPACITY)
        if "transform" in style or "zoom" in style:
            look = look._replace(points=_USUAL_POINTS)
        elif style.get("font-size", "inherit") != "inherit":
            points = _points(style["font-size"], look.points, self._root_points)
            look = look._replace(points=_USUAL_POINTS if points is None else points)
        if "visibility" in style:
            look = look._replace(is_hidden=style["visibility"] in ("hidden", "collapse"))
        has_effect = any(style.get(name, "none") != "none" for name in _EFFECTS)
        if has_effect or style.get("background-clip") == "text":
            look = look._replace(has_effect=True)
        return look


def _with_ground(look: _Look, style: Style) -> _Look:
    shifts = (_points(style.get(name)) or 0 for name in ("top", "margin-top", "margin"))
    if _floats(style) or min(shifts) < 0 or "grid-area" in style:
        look = look._replace(ground=None, is_layered=True)
    if style.get("background-image", "none") != "none":
        return look._replace(ground=None, is_layered=True)
    if paints(style):
        colour, opacity = paint_of(style["background-color"])
        return look._replace(ground=colour if opacity == 1 else None)
    is_tinted = "dark" in style.get("color-scheme", "") or "inset" in style.get("box-shadow", "")
    return look._replace(ground=None) if is_tinted else look


def _floats(style: Style) -> bool:
    return style.get("position", "static") not in ("static", "relative", "sticky")


def _is_backdrop(element: Element, style: Style) -> bool:
    pictures = element.iter("img", "svg", "video", "canvas")
    return _floats(style) and (paints(style) or next(pictures, None) is not None)


def _is_gone(element: Element, style: Style) -> bool:
    """With all that it holds."""
    if element.tag == "body" or is_speakers(element):  # A page may hide until it has loaded.
        return False
    if "hidden" in element.attrib or style.get("display") == "none":
        return True
    if not style or "animation" in style or "animation-name" in style:
        return False
    offsets = (_points(style.get(name)) for name in ("left", "top", "text-indent", "margin-left"))
    return (
        style.get("mso-hide") == "all"
        or _points(style.get("opacity")) == 0
        or any((at or 0) < _FAR_OFF_THE_PAGE for at in offsets)
        or _has_no_room(style)
    )


def _has_no_room(style: Style) -> bool:
    is_padded = any(name.startswith("padding") and style[name] != "0" for name in style)
    if style.get("overflow") not in ("hidden", "clip") or is_padded:
        return False
    sides = (style.get(name, "") for name in ("height", "max-height", "width", "max-width"))
    return any(side == "1px" or _points(side) == 0 for side in sides)


def _points(
    stated: str | None, outer: float = _USUAL_POINTS, root: float = _USUAL_POINTS
) -> float | None:
    match = _LENGTH.fullmatch(stated or "")
    units = {"pt": 1, "em": outer, "rem": root, "%": outer / 100}
    return float(match[1]) * units.get(match[2], 0.75) if match else None
