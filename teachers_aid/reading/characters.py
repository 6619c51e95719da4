"""Bytes as text, and raised or lowered text without markup."""

import re

_RAISED = dict(zip("0123456789+-−=()n ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ ", strict=True))
_LOWERED = dict(zip("0123456789+-−=()n ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙ ", strict=True))
_READS_THE_SAME_UNRAISED = ("st", "nd", "rd", "th", "er", "ère", "ème", *"®©™°*†")


def decode(data: bytes) -> str:
    import chardet

    # What Windows, macOS and the web write. With DOS and mainframe code pages among the
    # candidates, a short sheet's "£" or "×" is often misread.
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    found = chardet.detect(data, encoding_era=eras, max_bytes=len(data), prefer_superset=True)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def without_shift_tags(markdown: str) -> str:
    """For a title, where πr<sup>2</sup> must not become πr2."""
    return re.sub(
        r"<su([pb])>([^<>]+)</su\1>", lambda tag: shifted(tag[2], tag[1] == "p"), markdown
    )


def shifted(text: str, raised: bool) -> str:
    """Raised or lowered text where there is no markup: in Unicode's forms, or after a mark."""
    if text in _READS_THE_SAME_UNRAISED:
        return text
    forms = _RAISED if raised else _LOWERED
    if all(character in forms for character in text):
        return "".join(forms[character] for character in text)
    return ("^" if raised else "_") + (text if len(text) == 1 else f"({text})")
