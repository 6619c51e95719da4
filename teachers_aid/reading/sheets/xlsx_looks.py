"""Which of a workbook's cell styles hide their text."""

from __future__ import annotations

from typing import NamedTuple

from teachers_aid.reading.archive import Archive
from teachers_aid.reading.elements import Element, local_name
from teachers_aid.reading.visibility import BLACK, SMALLEST_POINTS, WHITE, Colour, blends, colour_of

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))


class Font(NamedTuple):
    ink: Colour | None = None
    is_tiny: bool = False
    is_struck: bool = False

    def is_lost_on(self, ground: Colour | None) -> bool:
        return self.is_tiny or blends(self.ink, ground)


class Looks:
    def __init__(self, archive: Archive, styles: str, theme: str) -> None:
        self._theme = {
            str(_THEME_ORDER.index(local_name(entry))): colour_of(
                entry[0].get("lastClr") or entry[0].get("val")
            )
            for entry in archive.elements(theme, *_THEME_ORDER)
            if len(entry) and local_name(entry.getparent().getparent()) == "themeElements"  # type: ignore[union-attr]
        }
        own = [_rgb(entry) for entry in archive.elements(styles, "rgbColor")]
        self._indexed = dict(enumerate(own)) or {0: BLACK, 1: WHITE, 8: BLACK, 9: WHITE}
        fonts: dict[str, Font] = {}
        fills: dict[str, Colour | None] = {}
        # The font and the ground of each cell style.
        self.styles: dict[str, tuple[Font, Colour | None]] = {}
        for element in archive.elements(styles, "font", "fill", "xf"):
            holder = local_name(element.getparent())
            if holder == "fonts":
                fonts[str(len(fonts))] = self.font(element)
            elif holder == "fills":
                fills[str(len(fills))] = self._ground(element)
            elif holder == "cellXfs":
                font = fonts.get(element.get("fontId", "0"), Font())
                self.styles[str(len(self.styles))] = font, fills.get(element.get("fillId", "0"))

    def font(self, properties: Element) -> Font:
        size = properties.find("{*}sz")
        points = "" if size is None else size.get("val", "")
        is_tiny = points.replace(".", "", 1).isdecimal() and 0 < float(points) < SMALLEST_POINTS
        strike = properties.find("{*}strike")
        is_struck = strike is not None and strike.get("val") not in ("0", "false")
        return Font(self._colour(properties.find("{*}color")), is_tiny, is_struck)

    def _ground(self, fill: Element) -> Colour | None:
        pattern = fill.find("{*}patternFill")
        if pattern is None:
            return None
        kind = pattern.get("patternType", "none")
        if kind == "solid":
            return self._colour(pattern.find("{*}fgColor"))
        return WHITE if kind == "none" else None

    def _colour(self, stated: Element | None) -> Colour | None:
        if stated is None or stated.get("tint", "0").strip("0."):
            return None
        if (index := stated.get("indexed", "")).isdecimal():
            return self._indexed.get(int(index))
        return self._theme.get(stated.get("theme", "")) or _rgb(stated)


def _rgb(stated: Element) -> Colour | None:
    return colour_of(stated.get("rgb", "")[-6:])
