"""DrawingML's colours and fills, as far as they are certain."""

from __future__ import annotations

from collections.abc import Mapping

from teachers_aid.reading.elements import Element, local_name
from teachers_aid.reading.ooxml.names import A, P, integer
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.visibility import BLACK, WHITE, Colour, colour_of

FILLS = tuple(
    A + name for name in ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
)
_USUAL_ROLES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}


class Palette:
    """A master's theme colours, by the names that its slides use."""

    def __init__(self, master: Part | None) -> None:
        theme = master.first_root("theme") if master else None
        entries = () if theme is None else theme.iterfind(f"*/{A}clrScheme/*")
        self._theme = {local_name(entry): _stated(entry[0]) for entry in entries if len(entry)}
        roles = master.root.find(P + "clrMap") if master else None
        self.roles: Mapping[str, str] = _USUAL_ROLES if roles is None else roles_of(roles)

    def colour(self, holder: Element | None, roles: Mapping[str, str]) -> Colour | None:
        """The colour in a fill. None where it is tinted, shaded or partly transparent."""
        if holder is None or len(holder) != 1:
            return None
        if any(local_name(c) != "alpha" or integer(c.get("val")) < 100_000 for c in holder[0]):
            return None
        if holder[0].tag == A + "schemeClr":
            name = holder[0].get("val", "")
            return self._theme.get(roles.get(name, name))
        return _stated(holder[0])


def roles_of(mapping: Element) -> dict[str, str]:
    return {str(role): str(name) for role, name in mapping.items()}


def fill_of(properties: Element | None) -> Element | None:
    return None if properties is None else next(properties.iterchildren(*FILLS), None)


def is_clear(fill: Element) -> bool:
    alpha = fill.find(f"*/{A}alpha") if fill.tag == A + "solidFill" else None
    return fill.tag == A + "noFill" or (alpha is not None and alpha.get("val") in ("0", "0%"))


def _stated(colour: Element) -> Colour | None:
    named = {"white": WHITE, "black": BLACK}.get(colour.get("val", ""))
    return named or colour_of(colour.get("lastClr") or colour.get("val"))
