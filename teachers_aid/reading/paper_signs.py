"""A quick look at whether a document could be a paper, so that a handbook is read only once."""

from __future__ import annotations

import re

from teachers_aid.reading.document import Document

# A question mark at a line's end, a gap to fill, a second option, a box, a key or a star.
_SIGN = re.compile(
    r"[?？؟]\W{0,4}$|\\_\\_\\_(?!\\_)|(?<![\w.])\\?[bBбБβبｂＢ②]\\?[.)）．、]|[②☐☒]|\[[ xX]\]"
    r"|[:：]\W{0,4}(?:[A-Ja-j]|(?i:true|false))\W{0,4}$|^\W{0,4}(?i:answer|ans)\b"
    r"|^\\\*[A-Ja-j][.)]",
    re.MULTILINE,
)
_CHARACTERS_A_SIGN = 1000


def could_be_a_paper(document: Document) -> bool:
    if document.kind != "text":
        return False
    signs = len(_SIGN.findall(document.text))
    return (signs + 1) * _CHARACTERS_A_SIGN >= len(document.text)
