"""The colour behind RTF's text."""

from __future__ import annotations

import re
from bisect import bisect
from functools import cached_property

from teachers_aid.reading.visibility import WHITE, Colour, blends

# The number of a colour that is not known, as under a pattern.
UNKNOWN = "?"
_COLOUR = re.compile(r"\\red(\d{1,3})\s*\\green(\d{1,3})\s*\\blue(\d{1,3})")
_SHAPE = re.compile(r"\\(?:shp|do|background)(?![a-z])")
_ROW_END = re.compile(r"\\row(?![a-z])")
_CELL_SHADING = re.compile(r"\\(?:cl|tr|tscell)(?:cbpat|shdng|pct)(?:raw)?[1-9]")
_SHADED_STYLE = re.compile(r"\{\\s(\d+)[^{}]{0,2000}?\\(?:cbpat|shading)[1-9]")


class Ground:
    def __init__(self, source: str) -> None:
        self._source = source
        self.shaded_styles = set(_SHADED_STYLE.findall(source))
        table = re.search(r"\\colortbl((?:[^{}]|\{[^{}]*\})*+)", source)
        entries = enumerate(map(_COLOUR.search, table[1].split(";") if table else ()))
        self._colours: dict[str, Colour] = {
            str(number): (int(found[1]), int(found[2]), int(found[3]))
            for number, found in entries
            if found
        }

    def hides(self, colour: str, shade: str, in_table: bool, position: int) -> bool:
        """Both colours are given by number. The shade is empty where the text has none."""
        ink = self._colours.get(colour)
        if shade:
            return blends(ink, self._colours.get(shade))
        if not blends(ink, WHITE) or self._has_shapes:
            return False
        ends, shaded = self._rows
        return not (in_table and shaded[bisect(ends, position)])

    @cached_property
    def _has_shapes(self) -> bool:
        return bool(_SHAPE.search(self._source))

    @cached_property
    def _rows(self) -> tuple[list[int], list[bool]]:
        """Where each row ends, and whether it has shading, which may be stated after its text."""
        ends = [found.end() for found in _ROW_END.finditer(self._source)]
        shaded: list[bool] = []
        for start, end in zip([0, *ends], [*ends, len(self._source)], strict=True):
            is_as_before = self._source.find(r"\trowd", start, end) < 0 and any(shaded[-1:])
            shaded.append(is_as_before or bool(_CELL_SHADING.search(self._source, start, end)))
        return ends, shaded
