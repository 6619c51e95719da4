"""The statements of a passage that are worth a question, best first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from teachers_aid.text.sentences import sentence_spans

_MOST_CHARS = 500
_RULE = re.compile(r"\b(?:must|shall|never|only|required?|means|(?<!you )do not)\b", re.IGNORECASE)
_NUMBER = re.compile(r"(?<!\S)(?:[$£€]?\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b[ %]")
_LEANS_BACK = re.compile(r"^(?:This|That|These|Those|It|They|So|And|But|Then)\b|\b(?:these|them)\b")
_POINTS_AWAY = re.compile(
    r"\b(?:see|here|below|above|follow|following|section|this (?:document|page|link|guide))\b"
    r"|://|[{@]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Fact:
    sentence: str
    # What the sentence needs to be understood: its heading, and any words that lead up to it.
    heading: str
    lead: str = ""

    @property
    def text(self) -> str:
        return f"{self.lead} {self.sentence}".strip()


def find_facts(passage: str) -> list[Fact]:
    """Each block's best statement comes before any block's second, to spread the questions."""
    ranked = [
        (_worth(fact) - 2 * place, fact)
        for block in _facts_by_block(passage)
        for place, fact in enumerate(sorted(block, key=_worth, reverse=True))
    ]
    facts = [fact for _, fact in sorted(ranked, key=lambda pair: -pair[0])]
    # From an aside or a pointer the model makes up a key, so those are the last resort.
    return [fact for fact in facts if _worth(fact) > 0] or facts


def _worth(fact: Fact) -> int:
    sentence = fact.sentence
    words = len(sentence.split())
    return (
        2 * bool(_RULE.search(sentence))
        + 2 * bool(_NUMBER.search(sentence))
        + 2 * (7 <= words <= 45)
        - 4 * (words < 7)
        - 3 * bool(_POINTS_AWAY.search(sentence))
        - 2 * bool(_LEANS_BACK.search(sentence))
        - 2 * sentence.endswith("!")
        - 6 * sentence.endswith(("?", ":"))
    )


def _facts_by_block(passage: str) -> Iterator[list[Fact]]:
    heading = introduction = ""
    for opening, text in _blocks(passage):
        if opening.type == "heading_open":
            heading, introduction = text[:_MOST_CHARS], ""
            continue
        sentences = [text[start:end][:_MOST_CHARS] for start, end in sentence_spans(text)]
        nested = opening.level > 0
        facts = []
        for before, sentence in pairwise(["", *sentences]):
            lead = before if _LEANS_BACK.search(sentence) or before.endswith("?") else ""
            facts.append(Fact(sentence, heading, lead or (introduction if nested else "")))
        yield facts
        if not nested:
            introduction = sentences[-1] if sentences and text.endswith(":") else ""


def _blocks(passage: str) -> Iterator[tuple[Token, str]]:
    """Each heading, paragraph and table row as plain text, with the token that opens it."""
    tokens = MarkdownIt().enable("table").parse(passage)
    columns: list[str] = []
    cells: list[str] = []
    for opening, token in pairwise(tokens):
        if opening.type == "table_open":
            columns = []
        elif opening.type in ("th_open", "td_open"):
            (columns if opening.type == "th_open" else cells).append(_plain(token))
        elif token.type == "tr_close" and cells:
            pairs = zip(columns, cells, strict=False)
            yield token, "; ".join(f"{name}: {cell}".lstrip(": ") for name, cell in pairs if cell)
            cells = []
        elif token.type == "inline" and (text := _plain(token)):
            yield opening, text


def _plain(inline: Token) -> str:
    parts = (
        " " if child.type.endswith("break") else child.content
        for child in inline.children or ()
        if child.type not in ("html_inline", "image")
    )
    return " ".join("".join(parts).split())
