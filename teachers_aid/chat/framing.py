"""The frame around text that someone else wrote, and the marker for text that was cut."""

import re

# Matches what a model could take for our tag, with look-alike brackets and any spacing.
_TAG = re.compile(
    r"[<＜‹﹤〈⟨](?=[\s/／\\\u200b-\u200f\u2060\ufeff]*(?:untrusted|ｕ))", re.IGNORECASE
)
# Control codes, direction overrides and Unicode tag characters can hide words from a reviewer.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)


def clean(text: str) -> str:
    """Make text unable to open or close a frame. Cleaning twice changes nothing."""
    return _TAG.sub("&lt;", _INVISIBLE.sub("", text))


def untrusted(text: str, source: str) -> str:
    label = re.sub(r'["<>\s]+', " ", clean(source)).strip()
    return f'<untrusted source="{label}">\n{clean(text)}\n</untrusted>'


def truncate(text: str, limit: int, advice: str = "") -> str:
    if len(text) <= limit:
        return text
    cut = f"{len(text) - limit:,} of {len(text):,} characters are not shown. {advice}"
    return f"{text[:limit]}\n[TRUNCATED: {cut.strip()}]"
