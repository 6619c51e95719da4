"""Formulas that do not read as a line of text: sums, large brackets and stacked fractions."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterator

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.reading.pdf.figures import Figure
from teachers_aid.reading.pdf.lines import Line
from teachers_aid.reading.pdf.objects import PATH, TEXT, Box, Drawn

# TeX's fonts of large signs, whose glyphs come out as letters: ∑ as "X".
LARGE_SIGNS = re.compile(r"CMEX|MathExtension|[tp]xex|MTEX|EUEX|esint|MT-?Extra", re.IGNORECASE)
_MATHS = re.compile(r"CMMI|CMSY|Math|[tp]xmi|MTMI|Symbol", re.IGNORECASE)
# Without one of these or a fraction's rule, the page's fonts are not worth looking up.
_HINT = re.compile(r"[=<>+−≤≥∈∑∫PQRXYZ](?!(?<=[PQRXYZ])[a-zA-Z]{2})")
_WORD = re.compile(r"[^\W\d_]{3,}")
_MOST_PER_PAGE = 100


def take_formulas(lines: list[Line], drawn: list[Drawn]) -> list[Figure]:
    """One that stands alone becomes a picture. The line of one inside a sentence is marked."""
    has_rules = bool(_short_rules(drawn))
    if not (has_rules or _HINT.search(" ".join(line.text for line in lines))):
        return []
    fonts = _boxes_by_font(drawn)
    seeds = [box for name, boxes in fonts.items() if LARGE_SIGNS.search(name) for box in boxes]
    symbols = [box for name, boxes in fonts.items() if _MATHS.search(name) for box in boxes]
    texts = [box for boxes in fonts.values() for box in boxes] if seeds or symbols else []
    seeds += _fractions(drawn, texts, symbols) if symbols else ()
    figures: list[Figure] = []
    for seed in seeds[:_MOST_PER_PAGE]:
        if any(figure.box.meets(seed) for figure in figures):
            continue
        region = _region(seed, texts)
        inside = [line for line in lines if region.grown(1).meets(_baseline(line))]
        if any(line.is_row or _is_prose(line.text) for line in inside):
            for line in inside:
                line.mark = "garbled" if seed.grown(3).meets(_baseline(line)) else line.mark
        elif inside:
            taken = set(map(id, inside))
            lines[:] = [line for line in lines if id(line) not in taken]
            for line in inside:
                region |= _baseline(line)
            figures.append(Figure(_region(region, texts).grown(2), "Formula"))
    return figures


def _boxes_by_font(drawn: list[Drawn]) -> dict[str, list[Box]]:
    boxes: dict[bytes, list[Box]] = {}
    name = ctypes.create_string_buffer(128)
    for item in drawn:
        if item.kind == TEXT:
            name.value = b""
            pdfium.FPDFFont_GetBaseFontName(pdfium.FPDFTextObj_GetFont(item.handle), name, 128)
            boxes.setdefault(name.value, []).append(item.box)
    return {font.decode("latin-1"): found for font, found in boxes.items()}


def _short_rules(drawn: list[Drawn]) -> list[Box]:
    paths = (item.box for item in drawn if item.kind == PATH)
    return [box for box in paths if box.height < 2 and 3 < box.width < 300][:_MOST_PER_PAGE]


def _fractions(drawn: list[Drawn], texts: list[Box], symbols: list[Box]) -> Iterator[Box]:
    """A short rule near a symbol, which just spans the text that stands over and under it."""
    for rule in _short_rules(drawn):
        over = Box(rule.left - 1, rule.bottom, rule.right + 1, rule.top + 18)
        under = Box(rule.left - 1, rule.bottom - 18, rule.right + 1, rule.top)
        near = [box for box in texts if rule.grown(7).meets(box)]
        halves = [[box for box in near if side.holds(box)] for side in (over, under)]
        if all(halves) and any(rule.grown(25).meets(box) for box in symbols):
            left = min(box.left for half in halves for box in half)
            right = max(box.right for half in halves for box in half)
            if right - left > rule.width - 6:
                yield rule | halves[0][0] | halves[1][0]


def _region(seed: Box, texts: list[Box]) -> Box:
    """The seed with the text that touches it, and so on outwards."""
    band = [box for box in texts if box.bottom < seed.top + 30 and box.top > seed.bottom - 30]
    region = seed
    for _ in range(50):
        reach = Box(region.left - 12, region.bottom - 2, region.right + 12, region.top + 2)
        more = [box for box in band if reach.meets(box) and not region.holds(box)]
        if not more:
            break
        for box in more:
            region |= box
    return region


def _baseline(line: Line) -> Box:
    return Box(line.left, line.y, line.right, line.y)


def _is_prose(text: str) -> bool:
    return len(_WORD.findall(text)) >= 4
