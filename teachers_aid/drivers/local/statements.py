"""The statements of a section that stand on their own, and so can carry a question."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from teachers_aid.text.sentences import sentence_spans

_WORDS = range(6, 46)
_LEANS_ON_ANOTHER = re.compile(
    r"^\W*(?:it(?! is \w+ that)|they|he|she|its|their|that|so|and|but|or|then|also"
    r"|else|otherwise|however|as such|instead|thus|therefore|again|now|next|first|second|finally"
    r"|similarly|alternatively|additionally|further\w*|basically|even"
    r"|in addition|as a result|for (?:example|instance)|both|each of|such|others?|another|some"
    r"|il|elle|ils|elles|on|ce|cela|ceci|donc|alors|esto|ello|dies|er|es)\b"
    r"|\b(?:this|these|those|them|latter|former|same|cet|cette|ces|est[ae]s?|diese[mnrs]?)\b",
    re.IGNORECASE,
)
_POINTS_AWAY = re.compile(
    r"\b(?:see|refer|here|(?:below|above)(?! \d)|the following|as follows|section|chapter|appendix"
    r"|figure|fig|table|slide|page|exercise|exercice|example|exemple|suppose|imagine|let's|thanks?"
    r"|welcome|as described)\b|://|www\.|[{}\[\]<>=\\_|…]|\$(?!\d)|\.\.",
    re.IGNORECASE,
)
_OPINION = re.compile(r"\b(?:I|[Mm]y|me|[Mm]aybe|[Pp]erhaps|probably|hope\w*|might|could)\b")
# What is listed under these is not the handbook's own word.
_DISOWNS = re.compile(
    r"\b(?:not|never|avoid|myths?|false|wrong|bad|poor|incorrect|mistakes?|examples?|quiz|questions?"
    r"|exercises?|objectives?|check your|misconceptions?)\b|n['’]t\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Statement:
    sentence: str
    heading: str
    # The words that open the list which it is an item of.
    lead: str
    # Its paragraph, and which of the section's that is.
    paragraph: str
    place: int


def find_statements(title: str, markdown: str) -> Iterator[Statement]:
    lead = ""
    for place, (heading, opening, inline) in enumerate(_blocks(title, markdown)):
        if opening.type != "paragraph_open":
            lead = ""
            continue
        text = _plain(inline)
        sentences = [text[start:end] for start, end in sentence_spans(text)]
        is_item = opening.level > 0
        if not is_item:
            lead = sentences[-1] if sentences and text.endswith(":") else ""
        # An item of an inner list holds only under the item above it.
        if opening.level > 2 or _DISOWNS.search(f"{heading} {lead if is_item else ''}"):
            continue
        own_lead = lead if is_item and not _POINTS_AWAY.search(lead) else ""
        for sentence in filter(_stands_alone, sentences):
            yield Statement(sentence, heading, own_lead, text, place)


def _stands_alone(sentence: str) -> bool:
    return (
        len(sentence.split()) in _WORDS
        and sentence[0].isupper()
        and sentence.endswith(".")
        and not any(rule.search(sentence) for rule in (_LEANS_ON_ANOTHER, _POINTS_AWAY, _OPINION))
    )


def _blocks(heading: str, markdown: str) -> Iterator[tuple[str, Token, Token]]:
    """Each run of text, with the heading above it and the token that opens it."""
    for opening, token in pairwise(MarkdownIt().enable("table").parse(markdown)):
        if token.type == "inline":
            heading = _plain(token) if opening.type == "heading_open" else heading
            yield heading, opening, token


def _plain(inline: Token) -> str:
    parts = (
        " " if child.type.endswith("break") else child.content
        for child in inline.children or ()
        if child.type not in ("html_inline", "image")
    )
    return " ".join("".join(parts).split())
