"""What the readers of OpenDocument's XML share."""

from __future__ import annotations

import re
from collections.abc import Mapping

from teachers_aid.reading.characters import shifted
from teachers_aid.reading.elements import Element, local_name

_NOT_TEXT = ("annotation", "frame", "note")
_POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}
_LENGTH = re.compile(rf"(-?\d{{0,9}}\.?\d{{1,20}})({'|'.join(_POINTS)})")


def attributes(element: Element) -> dict[str, str]:
    """By local name."""
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def style_properties(style: Element) -> dict[str, str]:
    """All of a style's attributes and properties, by local name."""
    return {key: value for part in (*style, style) for key, value in attributes(part).items()}


def points(length: str | None) -> float | None:
    match = _LENGTH.fullmatch(length or "")
    return float(match[1]) * _POINTS[match[2]] if match else None


def rise(properties: Mapping[str, str]) -> int:
    """1 for raised text, -1 for lowered text, and otherwise 0."""
    position = properties.get("text-position", "0").partition(" ")[0]
    if position.startswith(("sub", "-")):
        return -1
    return 1 if position.strip("0.%") else 0


def plain_text(element: Element, styles: Mapping[str, Mapping[str, str]]) -> str:
    parts = [element.text or ""]
    for child in element:
        name, stated = local_name(child), attributes(child)
        if name == "s":
            parts.append(" " * min(int(stated.get("c", 1)), 100))
        elif name in ("tab", "line-break"):
            parts.append("\t" if name == "tab" else "\n")
        elif name not in _NOT_TEXT:
            text = plain_text(child, styles)
            direction = rise(styles.get(stated.get("style-name", ""), {}))
            parts.append(shifted(text, raised=direction > 0) if direction else text)
        parts.append(child.tail or "")
    return "".join(parts)


def description(frame: Element) -> str:
    return frame.findtext("{*}desc") or frame.findtext("{*}title") or ""
