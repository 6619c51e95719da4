"""Where sentences start and end."""

from __future__ import annotations

import re
from collections.abc import Iterator

LIST_LABEL = re.compile(
    r"[ \t>]*(?:[-*+•][ \t]+)?"
    r"(?:(?:\d{1,3}(?:\.\d{1,3})*[.)]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|[a-z]\.)\s+)?"
)
_END = re.compile(r"""[.!?؟।]["'”’)\]*_]{0,4}\s+|[。！？][」』）]*\s*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:dr|mr|mrs|ms|prof|st|no|nr|fig|sec|art|ex|vs|cf|approx|bzw|ca|[^\W\d])|\.\w)$",
    re.IGNORECASE,
)


def sentence_ends(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """The closing mark of each sentence that has another after it, with the space between."""
    for end in _END.finditer(text, start):
        before = text[max(end.start() - 8, 0) : end.start()]
        abbreviated = end[0][0] == "." and _ABBREVIATION.search(before)
        if not abbreviated and not text[end.end() : end.end() + 1].islower():
            yield end


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, after the label of a list item."""
    label = LIST_LABEL.match(text)
    start = label.end() if label else 0
    spans = []
    for end in sentence_ends(text, start):
        spans.append((start, end.start() + len(end[0].rstrip())))
        start = end.end()
    if text[start:].strip():
        spans.append((start, len(text.rstrip())))
    return spans
