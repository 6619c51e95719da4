"""Puts a link on its words. In a PDF it is only a box over them, which may cut through some."""

from __future__ import annotations

import re

from teachers_aid.reading.pdf.annotations import Link
from teachers_aid.reading.pdf.blocks import Block
from teachers_aid.reading.spans import link_line
from teachers_aid.text.markdown import LINK, plain

_LETTER = re.compile(r"[^\W_]")
_MOST_LETTERS = 600


def has_words(link: Link) -> bool:
    return bool(_LETTER.search(link.words))


def is_within(link: Link, block: Block) -> bool:
    """A row of a table is one line, which stands at the height of its first."""
    first, last = block.lines[0], block.lines[-1]
    return link.y < first.y + first.size and (block.is_row or link.y > last.y - last.size)


def linked(markdown: str, link: Link, block: Block) -> str | None:
    """None where the words are not to be found."""
    letters = _LETTER.findall(link.words)
    if not 0 < len(letters) <= _MOST_LETTERS:
        return None
    words = re.compile(r"(?<![^\W_])" + r"(?:[^\w|]|_|<br>){0,5}".join(letters))
    held = [found.span() for found in LINK.finditer(markdown) if not found["bare"]]
    matches = list(words.finditer(markdown))
    # The same words may stand in an earlier line.
    above = " ".join(line.text for line in block.lines if line.y > link.y + line.size)
    earlier = min(len(words.findall(above)), len(matches) - 1)
    for match in matches[earlier:]:
        if not any(start < match.end() and match.start() < end for start, end in held):
            return _replaced(markdown, *match.span(), link)
    return None


def _replaced(markdown: str, start: int, end: int, link: Link) -> str:
    for opening, closing in ("()", "[]"):
        text = markdown[start:end]
        end += text.count(opening) > text.count(closing) and markdown.startswith(closing, end)
    words, address = plain(markdown[start:end]), link.address.removeprefix("mailto:")
    # An address that the line's end broke is given whole.
    if _LETTER.findall(words) == _LETTER.findall(address):
        words = address
        end += address.endswith("/") and markdown.startswith("/", end)
    before = markdown[:start]
    before = f"{before[:-1]}\\!" if before.endswith("!") else before
    made = link_line(words, link.address).replace("|", "\\|")
    return before + made + markdown[end:] if made else markdown
