"""Structure that an author typed rather than marked, as in plain text and PDF."""

from __future__ import annotations

import re
from typing import NamedTuple

from teachers_aid.text import escaping

# Symbol fonts put their bullets in the private-use area.
_ITEM = re.compile(
    r"(?:[•◦▪▫‣⁃●○■□►▶▸➢➤➔❖✓✔—・\uf000-\uf0ff]\s*|[-–*·o]\s+(?![a-z])|[-*·]\s+"
    r"|(?P<label>\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)])\s+"
    r"|(?P<tight>\d{1,3}[.)])(?=[A-Z][a-z]))(?=\S)"
)
_SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s+(?=[^\W\d])")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_HYPHENATED = re.compile(r"\w-")
_CONTENTS_LEADER = re.compile(r"\.(?: ?\.){4}")
_SENTENCE_END = re.compile(r"""[.!?:;。！？؟]["'”’)\]]*[⁰¹²³⁴-⁹]*$""")


class Item(NamedTuple):
    # Empty for a bullet.
    label: str
    text: str


def list_item(line: str) -> Item | None:
    if line[:2].isalpha() and line[0] not in "ivxIVX":  # As most lines start.
        return None
    match = _ITEM.match(line)
    return Item(match["label"] or match["tight"] or "", line[match.end() :]) if match else None


def section_depth(line: str) -> int:
    """2 for "4.1 Fire doors", and 0 for a line with no section number."""
    match = _SECTION_NUMBER.match(line)
    return match[1].count(".") + 1 if match else 0


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-12:]))


def is_contents_entry(line: str) -> bool:
    return line.count(".") > 4 and bool(_CONTENTS_LEADER.search(line))


def could_be_heading(line: str) -> bool:
    if len(line) > 100 or line.endswith((".", ",", ";", "。")):
        return False
    return sum(map(str.isalpha, line)) > 1 and not is_contents_entry(line)


def gap_between(line: str, following: str) -> str:
    """What a wrapped line's end stood for. Chinese, Japanese and Thai wrap without a space."""
    if line[-1:].isascii() and line[-1:] != "-":
        return " "
    if line[-1:] == "–" and line[-2:-1].isdigit() and following[:1].isdigit():
        return ""
    unspaced = _UNSPACED_SCRIPT.match(line[-1:]) and _UNSPACED_SCRIPT.match(following[:1])
    return "" if unspaced or _HYPHENATED.fullmatch(line[-2:]) else " "


class ListNesting:
    """Nests items by how far each is indented."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance = tolerance
        # For each open level: its indent, and the width of its Markdown marker.
        self._levels: list[tuple[float, int]] = []

    def close(self) -> None:
        self._levels.clear()

    def markdown(self, item: Item, indent: float) -> str:
        while self._levels and (
            indent <= self._levels[-1][0] + self._tolerance or len(self._levels) > 8
        ):
            self._levels.pop()
        marker = escaping.list_marker(item.label)
        space = " " * sum(width for _, width in self._levels)
        self._levels.append((indent, marker.index(" ") + 1))
        return space + marker + escaping.paragraph(item.text)
