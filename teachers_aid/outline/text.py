"""What Markdown says, apart from how it is laid out."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise
from textwrap import dedent

from teachers_aid.reading.document import Passage, Section
from teachers_aid.text.markdown import ADDRESS, ESCAPE, LINK, plain
from teachers_aid.text.sentences import sentence_ends
from teachers_aid.text.words import UNSPACED

_BARE_ADDRESS = re.compile(ADDRESS)
_LABEL = re.compile(r"\s*(?:(?:[-*+•]|\d{1,3}(?:\.\d{1,3})*\\?[.)]|\(?[a-z]\\?\)|\(\w{1,4}\))\s+)+")
_LETTER_LABEL = re.compile(r"(?:[a-zA-Z]|[ivxIVX]{2,5})\\?[.)]\s+|\d+(?:\.\d+){2,}\s+")
_CLAUSE_NUMBER = re.compile(r"(\d+\.)\d+(?:\.\d+)*\s+(?=[A-Z])")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys('"‘’‚“”„«»', "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
    | dict.fromkeys("|•", " ")
)
_EXPONENT = re.compile(r"(?<=\d)(?:<sup>(?=[-−\d])|(?=[⁻⁰¹²³⁴-⁹]))")
_CELL_END = re.compile(r"(?<!\\)\|")
_TOKEN = re.compile(rf"[^\W{UNSPACED}]+|\S")
_DASHES = re.compile(r"--+")
_LINE_END = re.compile(r"\n")
_WORD_END = re.compile(r"\s+")
_LONGEST_SENTENCE = 2000


def is_named(section: Section) -> bool:
    """Whether it has a heading, other than the stand-in of an untitled slide."""
    return section.heading not in ("", f"Slide {section.location.slide}")


def fingerprint(markdown: str) -> str:
    """Equal for texts that differ only in wrapping, emphasis, typography or web addresses.

    Letter case and punctuation count: "may" is not "MAY", and "1.5" is not "15".
    """
    text = _BARE_ADDRESS.sub("§", plain(_EXPONENT.sub("^", markdown)))
    text = _DASHES.sub("-", unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY))
    return " ".join(_TOKEN.findall(text))


def unlabelled(passage: Passage) -> str:
    """A passage's text without its bullet, its list label or its clause number."""
    text = passage.text
    if passage.kind not in ("paragraph", "list_item"):
        return text
    if label := _LABEL.match(text):
        text = text[label.end() :]
    if passage.kind == "list_item" and (label := _LETTER_LABEL.match(text)):
        return text[label.end() :]
    # "3.2" numbers a clause under heading 3; anywhere else it may be a quantity.
    if (clause := _CLAUSE_NUMBER.match(text)) and any(
        heading.replace(" ", ".").startswith(clause[1]) for heading in passage.location.headings
    ):
        return text[clause.end() :]
    return text


def passage_fingerprint(passage: Passage) -> str:
    return " ".join([fingerprint(unlabelled(passage)), *_meaningful_layout(passage)])


def _meaningful_layout(passage: Passage) -> Iterator[str]:
    """Which column a tick stands in, and how far a line of code is indented."""
    if passage.kind == "table_row":
        cells = _CELL_END.split(passage.text.rstrip("| "))[1:]
        yield from (f"|{column}" for column, cell in enumerate(cells) if not cell.strip())
    elif passage.kind == "code":
        lines = [line.expandtabs(4) for line in dedent(passage.text).splitlines() if line.strip()]
        indents = (len(line) - len(line.lstrip()) for line in lines)
        yield from (f"{number}>{indent}" for number, indent in enumerate(indents) if indent)


def links(markdown: str) -> Iterator[tuple[str, str]]:
    """The fingerprint of each link's words, and its address."""
    for link in LINK.finditer(markdown):
        address = link["bare"] or link["target"].partition(' "')[0].strip("<> ")
        address = ESCAPE.sub(r"\1", address)
        yield fingerprint(link["bare"] or link["words"]), address


def cuttable_spans(passage: Passage) -> list[tuple[int, int]]:
    """The spans between the places where a passage may be cut. Together they cover it."""
    text = passage.text
    label_end = len(text) - len(unlabelled(passage))
    in_links = {
        position for link in LINK.finditer(text) for position in range(link.start() + 1, link.end())
    }

    def places(ends: Iterable[re.Match[str]]) -> set[int]:
        return {end.end() for end in ends if end.end() > label_end} - in_links

    ends = _LINE_END.finditer(text) if passage.kind == "code" else sentence_ends(text)
    cuts = sorted({0, len(text)} | places(ends))
    for pattern in (_LINE_END, _WORD_END):
        too_long = [span for span in pairwise(cuts) if span[1] - span[0] > _LONGEST_SENTENCE]
        cuts = sorted({*cuts}.union(*(places(pattern.finditer(text, *span)) for span in too_long)))
    return [
        (position, min(position + _LONGEST_SENTENCE, end))
        for start, end in pairwise(cuts)
        for position in range(start, end, _LONGEST_SENTENCE)
    ]
