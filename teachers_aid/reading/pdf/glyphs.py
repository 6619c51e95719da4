"""Mends the characters that a PDF's fonts give wrongly, and notices those that it cannot."""

from __future__ import annotations

import re
import unicodedata
from io import BytesIO
from typing import Any

# What a font without a map to Unicode gives.
UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Several times quicker to look for than a hole, which starts with one of these.
ODD = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f↵\ue000-\uefff\ufffd]")
# A word with a hole in it. macOS maps TeX's ligatures to NUL and to an arrow.
HOLE = re.compile(
    "(?<=[a-zA-Z])[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f↵\ue000-\uefff\ufffd]|[\x00↵](?=[a-z])"
)
# A letter from elsewhere, in a word of plain ones, may be the number of a glyph.
STRANGER = re.compile("(?<=[a-z])[\u0100-\u03ff]|[\u0100-\u03ff](?=[a-z])")
# The glyphs that Office's fonts put in for certain letters, by their numbers.
_STAND_INS = {
    "Cambria": {976: "f"},
    "Calibri": {332: "ft", 414: "tf", 415: "ti", 425: "tt", 427: "tti"},
}
# Where TeX's two text encodings have their ligatures.
_TEX_LIGATURES = {0x0B: "ff", 0x0C: "fi", 0x0E: "ffi", 0x0F: "ffl"} | dict(
    enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x1B)
)
_TEX_FONT = re.compile(r"(?:[A-Z]{6}\+)?(?:(?:CM|SF|EC)[A-Z]+\d+)?", re.IGNORECASE)
_LIGATURE_NAME = re.compile(r"/(?:ff|fi|fl|ffi|ffl)")
_RADICAL = re.compile("[\u2e80-\u2fd5\ufb00-\ufb06]")
# Radicals that Unicode gives no equivalent, though fonts draw the character with their glyph.
_CHARACTERS = dict(
    zip(
        "⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲",
        "民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀",
        strict=True,
    )
)


def mended(text: str) -> str:
    """Fonts draw 火 and the radical ⽕ with one glyph, and the map back often picks the radical."""
    return _RADICAL.sub(
        lambda found: _CHARACTERS.get(found[0]) or unicodedata.normalize("NFKC", found[0]), text
    )


def letters_for(code: int, font: str) -> str:
    """What an unmapped glyph stands for, or the sign of a character that could not be read."""
    if _TEX_FONT.fullmatch(font) and code in _TEX_LIGATURES:
        return _TEX_LIGATURES[code]
    known = (glyphs.get(code) for name, glyphs in _STAND_INS.items() if name in font)
    return next(filter(None, known), "\ufffd")


def with_named_ligatures(data: bytes) -> bytes | None:
    """A copy whose fonts go by the names of their glyphs, where those name ligatures."""
    import pypdf

    try:
        writer = pypdf.PdfWriter(clone_from=BytesIO(data))
        fonts = [
            font for page in writer.pages for font in _fonts(page, 0) if _names_ligatures(font)
        ]
        for font in fonts:
            font.pop("/ToUnicode", None)
        writer.write(copy := BytesIO())
    except Exception:  # pdfium reads files that pypdf does not, and its reading then stands.
        return None
    return copy.getvalue() if fonts else None


def _fonts(holder: Any, depth: int) -> list[Any]:
    resources = _entry(holder, "/Resources")
    forms = _entry(resources, "/XObject").values() if depth < 2 else ()
    own = [font.get_object() for font in _entry(resources, "/Font").values()]
    return own + [font for form in forms for font in _fonts(form.get_object(), depth + 1)]


def _names_ligatures(font: Any) -> bool:
    names = [str(name) for name in _entry(_entry(font, "/Encoding"), "/Differences")]
    names = [name for name in names if name.startswith("/")]
    # A name such as "g42" says nothing, and its glyph needs the map.
    are_plain = all(name[1:].isalpha() for name in names)
    return "/ToUnicode" in font and are_plain and any(map(_LIGATURE_NAME.fullmatch, names))


def _entry(holder: Any, key: str) -> Any:
    return holder[key] if isinstance(holder, dict) and key in holder else {}
