"""Takes out of a web page what a browser would not show. Only inline styles are known."""

from __future__ import annotations

import re

from lxml import etree

from teachers_aid.reading import visibility
from teachers_aid.reading.elements import Element, all_text, select
from teachers_aid.reading.visibility import BLACK, WHITE, Colour, colour_of

NOT_CONTENT = (
    *("head", "title", "script", "style", "template", "noscript", "nav", "button", "select"),
    *("iframe", "object", "svg", "canvas", "audio", "video", "dialog", "rp", "annotation"),
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.I)
_LENGTH = re.compile(r"(-?\d{0,9}\.?\d{1,9})(px|pt|r?em|%|)")
_POINTS = {"px": 0.75, "pt": 1, "em": 12, "rem": 12, "%": 0.12, "": 0.75}
_FAR_OFF_THE_PAGE = -700


def remove_unseen(root: Element) -> bool:
    """Returns whether text went that its page does not declare to be hidden."""
    sheets = select(root, "//style|//link[@rel='stylesheet']")
    has_sheets = any(s.tag == "link" or "background" in all_text(s) for s in sheets)
    was_disguised = False
    for element in select(root, "//*[@hidden or @style or @role or @color]"):
        hidden = "hidden" in element.attrib or _HIDING_STYLE.search(element.get("style", ""))
        if hidden or element.get("role") == "navigation":
            element.tag = "template"
        elif _is_disguised(element, has_sheets) and all_text(element).strip():
            element.tag, was_disguised = "template", True
    etree.strip_elements(root, *NOT_CONTENT, with_tail=False)
    return was_disguised


def _is_disguised(element: Element, has_sheets: bool) -> bool:
    style = _style(element)
    offsets = (_points(style.get(name)) for name in ("left", "top", "text-indent", "margin-left"))
    if _points(style.get("opacity")) == 0 or any((at or 0) < _FAR_OFF_THE_PAGE for at in offsets):
        return True
    size = _points(style.get("font-size"))
    if size is not None and size < visibility.SMALLEST_POINTS:
        return not _is_restyled(element, ("font",), has_sheets)
    if "color" not in style or "text-shadow" in style:
        return False
    ink = _colour(style["color"])
    blends = style["color"] == "transparent" or visibility.blends(ink, _ground(element, has_sheets))
    return blends and not _is_restyled(element, ("color", "background"), has_sheets)


def _is_restyled(element: Element, names: tuple[str, ...], has_sheets: bool) -> bool:
    """Whether something inside may be shown after all."""
    return any(
        (has_sheets and inner.tag != "br")
        or inner.tag in ("a", "img")
        or any(name.startswith(names) for name in _style(inner))
        for inner in element.iterdescendants()
    )


def _ground(element: Element, has_sheets: bool) -> Colour | None:
    for holder in (element, *element.iterancestors()):
        style = _style(holder)
        if "background-image" in style or style.get("position") in ("absolute", "fixed"):
            return None
        stated = style.get("background-color") or style.get("background", "transparent")
        if stated not in ("transparent", "none"):
            return _colour(stated)
        if has_sheets:
            return None
    return WHITE


def _style(element: Element) -> dict[str, str]:
    old = {"color": "color", "bgcolor": "background-color", "background": "background-image"}
    style = {name: value.lower() for key, name in old.items() if (value := element.get(key))}
    for rule in element.get("style", "").lower().split(";"):
        name, _, value = rule.partition(":")
        style[name.strip()] = value.replace("!important", "").strip()
    return style


def _colour(stated: str) -> Colour | None:
    if match := re.fullmatch(r"rgb\( *(\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3}) *\)", stated):
        return int(match[1]), int(match[2]), int(match[3])
    if len(stated) == 4:
        stated = re.sub(r"\w", r"\g<0>\g<0>", stated)
    return {"white": WHITE, "black": BLACK}.get(stated) or colour_of(stated)


def _points(stated: str | None) -> float | None:
    match = _LENGTH.fullmatch(stated or "")
    return float(match[1]) * _POINTS[match[2]] if match else None
