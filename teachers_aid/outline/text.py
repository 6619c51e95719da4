"""What Markdown says, apart from how it is laid out."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent

from teachers_aid.reading.document import Passage

# Scripts that put no spaces between words: Thai, kana and Han.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"

_ADDRESS = r"https?://[^\s<>|]*[^\s<>|.,;:!?'\"”’)\]*_`]"
_LINK = re.compile(
    r"\[(?P<words>(?:[^\[\]\\]|\\.|\[[^\[\]]*\])*+)\]"
    r"\((?P<target>(?:[^()]|\([^()]*\)){0,2000}+)\)"
    rf"|(?P<bare>{_ADDRESS})"
)
_BARE_ADDRESS = re.compile(_ADDRESS)
_AUTOLINK = re.compile(r"<((?:https?://|[\w.+-]+@)[^\s<>]+)>")
_LAYOUT = re.compile(
    r"</?(?:a|b|br|div|em|i|p|span|strong|sub|sup|u)\b[^<>]*>"
    r"|^(?:```|~~~).*$"  # a code fence
    r"|^\|[-:| ]+$"  # the rule under a table's header
    r"|^ *(?:> ?)+"
    r"|\[\^\w+\]:?"  # a footnote's number
    r"|\\$",
    re.MULTILINE,
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_EMPHASIS = re.compile(r"(?P<times>(?<=\d)\*(?=\d)| \* )|[*`]+|(?<!\w)_+|(?<!_)_++(?!\w)")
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
_SENTENCE_END = re.compile(r"(?<!\b\w)[.!?؟।][\"'”’)\]*_]*\s+(?![a-z\s])|[。！？][」』）]*\s*")
_LINE_END = re.compile(r"\n")
_WORD_END = re.compile(r"\s+")
_LONGEST_SENTENCE = 2000


def plain(markdown: str) -> str:
    """The words that a reader sees, on one line."""
    text = _AUTOLINK.sub(r"\1", markdown)
    text = _LINK.sub(lambda link: link["bare"] or link["words"], _LAYOUT.sub("", text))
    text = _EMPHASIS.sub(lambda mark: mark["times"] or "", _ESCAPE.sub(r"\1", text))
    return " ".join(html.unescape(text).split())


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
    for link in _LINK.finditer(markdown):
        address = link["bare"] or link["target"].partition(' "')[0].strip("<> ")
        address = _ESCAPE.sub(r"\1", address)
        yield fingerprint(link["bare"] or link["words"]), address


def sentences(passage: Passage) -> list[tuple[int, int]]:
    """The spans between the places where a passage may be cut. Together they cover it."""
    text = passage.text
    first = _LINE_END if passage.kind == "code" else _SENTENCE_END
    label_end = len(text) - len(unlabelled(passage))
    in_links = {
        position
        for link in _LINK.finditer(text)
        for position in range(link.start() + 1, link.end())
    }
    cuts = [0, len(text)]
    for pattern in (first, _LINE_END, _WORD_END):
        cuts = sorted(
            {*cuts}
            | {
                found.end()
                for start, end in pairwise(cuts)
                if pattern is first or end - start > _LONGEST_SENTENCE
                for found in pattern.finditer(text, start, end)
                if found.end() > label_end and found.end() not in in_links
            }
        )
    return [
        (position, min(position + _LONGEST_SENTENCE, end))
        for start, end in pairwise(cuts)
        for position in range(start, end, _LONGEST_SENTENCE)
    ]
