"""What a font says about its text: that it is code, or that its letters stand for symbols."""

from __future__ import annotations

import re
from functools import lru_cache

_MONOSPACED = re.compile(
    r"courier|consolas|menlo|monaco|lucida console|inconsolata|\bmono(space)?\b|\bcode\b", re.I
)
_UNKNOWN = "\N{REPLACEMENT CHARACTER}"
# Office stores a symbol either at its code in the font, or that far into the private use area.
_PRIVATE = 0xF000


def _table(rows: dict[int, str]) -> dict[int, str]:
    return {
        offset + start + index: character
        for start, characters in rows.items()
        for index, character in enumerate(characters)
        for offset in (0, _PRIVATE)
    }


_SYMBOLS = {
    "symbol": _table(
        {
            0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?",
            0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
            0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
            0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵",
            0xC0: "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
            0xE0: "◊⟨®©™∑",
            0xF1: "⟩∫",
        }
    ),
    "wingdings": _table(
        {
            0x20: " ✏✂✁",
            0x28: "☎✆✉",
            0x3F: "✍",
            0x43: "👍👎☜☞☝☟✋☺😐☹",
            0x6C: "●❍■□□❑❒⬧⧫◆❖⬥☒",
            0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
            0x9E: "·•▪○",
            0xA7: "▪☐",
            0xAB: "★",
            0xD8: "➢",
            0xDF: "←→↑↓↖↗↙↘←→↑↓",
            0xEF: "⇦⇨⇧⇩⬄⇳",
            0xFB: "✗✓☒☑",
        }
    ),
    "wingdings 2": _table({0x4F: "✗✓☒☑☒☒", 0x97: "•", 0xA3: "☐"}),
    "webdings": _table({0x61: "✓", 0x63: "☐", 0x72: "✗"}),
}


@lru_cache(maxsize=256)
def is_monospaced(font: str) -> bool:
    return bool(_MONOSPACED.search(font))


def as_shown(text: str, font: str = "") -> str:
    """The characters that a reader sees, without the hints for breaking lines."""
    if symbols := _SYMBOLS.get(font.lower()):
        return text.translate(symbols)
    if text.isascii():
        return text
    return text.replace("\N{SOFT HYPHEN}", "").replace("\N{ZERO WIDTH SPACE}", "")


def symbol(code: int, font: str) -> str:
    """One inserted symbol. One that we cannot name still leaves a mark."""
    if symbols := _SYMBOLS.get(font.lower()):
        return symbols.get(code, _UNKNOWN)
    return chr(code) if 0x20 <= code < 0xD800 else _UNKNOWN


def private_symbols(text: str, font: str) -> str:
    """PowerPoint uses a run's symbol font only for characters in the private use area."""
    return re.sub("[\uf020-\uf0ff]", lambda match: symbol(ord(match[0]), font), text)
