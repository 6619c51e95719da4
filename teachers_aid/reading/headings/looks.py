"""A paragraph as it looks."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from teachers_aid.reading.headings.numbers import Number, number_of

BOLD, UNDERLINED, ITALIC, COLOURED, CENTRED, CAPITALS = (1 << bit for bit in range(6))
LONGEST_HEADING = 120
LONGEST_NUMBER = 24
BULLETS = "•▪◦●·➢➤❖ "

_CAPTION = re.compile(
    r"(?:table|tableau|tabelle|tabla|tabela|tabella|tabel|figure|figura|figuur|fig\.|abbildung"
    r"|abb\.|listing|exhibit|рис\.|рисунок|таблиц[ая]|図|表|图)\s*(?:[A-Z]?[-.]?\d|:)",
    re.IGNORECASE,
)
_NOT_WORDS = re.compile(r"__|://|www\.|\w@\w|[={}\n]|[☐☒□]|\.(?: ?\.){4}")


@dataclass(slots=True, eq=False)
class Paragraph:
    # With its list label.
    text: str
    size: float = 0
    marks: int = 0
    # Of a heading. The finder is given those that the file states, and sets the others.
    level: int = 0
    # Only "text" can be a heading.
    kind: Literal["text", "bullet", "table", "picture", "other"] = "text"
    page: int = 1
    indent: float = 0
    is_title: bool = False
    # How many of its first characters are bold or underlined, where the rest is not.
    lead: int = 0
    # Where the heading ends, in a paragraph that goes on after it: "2. Scope: All staff…".
    heading_end: int = 0
    number: Number | None = None
    # The paragraphs that are numbered in one sequence with it.
    series: list[Paragraph] = field(default_factory=list, repr=False)

    @property
    def look(self) -> tuple[int, int]:
        return round(self.size), self.marks

    @property
    def words(self) -> str:
        return self.text[self.number.end :] if self.number else self.text


def body_look(paragraphs: Sequence[Paragraph]) -> tuple[float, int]:
    """The size and the marks that most of the text has."""
    lengths: dict[tuple[float, int], int] = defaultdict(int)
    for each in paragraphs:
        if each.kind in ("text", "bullet") and not each.level:
            # Sentences weigh more, since headings can outnumber the text of a short file.
            weight = 10 if each.text.endswith((".", "。")) or each.kind == "bullet" else 1
            lengths[each.size, each.marks] += len(each.text) * weight
    return max(lengths, key=lengths.__getitem__, default=(0, 0))


def reads_as_heading(text: str) -> bool:
    """Whether the words could be a heading's, whatever they end in."""
    if len(text) > LONGEST_HEADING or _CAPTION.match(text) or _NOT_WORDS.search(text):
        return False
    letters = sum(map(str.isalpha, text))
    return letters > 1 and letters > len(text) / 3 and not text.endswith((",", ";", "，"))


def is_number_of(text: str, following: str) -> bool:
    """As "Chapter 3" is, with its title on the next line."""
    number = number_of(text) if len(text) < LONGEST_NUMBER else None
    if number is None or not number.is_division or number.end < len(text):
        return False
    own = number_of(following)
    return reads_as_heading(following) and not (
        is_sentence(following) or (own and own.family != "A")
    )


def is_only_a_number(text: str) -> bool:
    number = number_of(text)
    return number is not None and number.end == len(text)


def is_sentence(text: str) -> bool:
    return text.endswith((".", "。")) and not text.endswith(("...", " etc."))
