"""Finds where in the sources an item comes from. A citation is a place, not a verdict."""

from __future__ import annotations

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from teachers_aid.plan import ChangeOperation, Citation, Flag
from teachers_aid.quality import QuoteIndex, Support, find_quote, find_support
from teachers_aid.reading import Passage
from teachers_aid.text.markdown import plain
from teachers_aid.text.search import WordIndex
from teachers_aid.text.words import terms
from teachers_aid.translation import gettext_noop

UNCITED = Flag("uncited", gettext_noop("No place in the source was found for this."))
_QUOTE_CHARS = 300
_MAX_PLACES = 12
_NEAR = 100
_PARAGRAPHS = re.compile(r"\n(?:\s*\n|(?=\s*(?:[-*+|]|\d+\.) ))")
_FEWEST_TERMS = 3
# Of a paragraph's words, by their rarity.
_MOSTLY = 0.4


class SourcePassages:
    def __init__(self, passages: Sequence[tuple[str, Passage]]) -> None:
        self._passages = [passage for _, passage in passages]
        self._names = {id(passage): name for name, passage in passages}

    def __bool__(self) -> bool:
        return bool(self._passages)

    def for_question(self, prompt: str, correct: Sequence[str], quote: str) -> list[Citation]:
        if exact := self.for_quote(quote):
            return exact
        near = self._near(" ".join([prompt, *correct, quote]))
        return self._cite(
            find_support(near, prompt, correct, quote) or find_quote(near, quote[:_QUOTE_CHARS])
        )

    def for_lesson(self, body: str, quote: str) -> list[Citation]:
        """The place of the quote, and the passage that each paragraph is mostly made of."""
        if not self._passages:
            return []
        citations = self.for_quote(quote) or self.for_text(quote)
        paragraphs = (plain(text) for text in _PARAGRAPHS.split(body) if not text.startswith("#"))
        resting = set()
        for text in (text for text in paragraphs if len(terms(text)) >= _FEWEST_TERMS):
            found = self._words.matches(text)
            best = max(found, key=lambda at: (found[at].share, found[at].score), default=None)
            if best is not None and found[best].share >= _MOSTLY:
                resting.add(best)
        cited = {citation.passage for citation in citations}
        for passage in (self._passages[at] for at in sorted(resting)):
            if passage.text not in cited:
                citations += self._cite(Support(passage, _opening(passage.text)))
        return citations

    def for_quote(self, quote: str) -> list[Citation]:
        """Empty unless these very words stand in the source."""
        found = self._quotes.find(quote)[:_MAX_PLACES] if quote else []
        return [citation for support in found for citation in self._cite(support)]

    def for_text(self, *hints: str) -> list[Citation]:
        found = (find_quote(self._near(hint), hint[:_QUOTE_CHARS]) for hint in hints if hint)
        return self._cite(next(filter(None, found), None))

    def for_all(self) -> list[Citation]:
        """For a lesson made of these passages: how each of its sections, pages or slides opens."""
        places: dict[tuple[object, ...], list[Passage]] = defaultdict(list)
        for passage in self._passages:
            here = passage.location
            place = (self._names[id(passage)], here.headings, here.page, here.slide, here.sheet)
            places[place].append(passage)
        return [
            replace(citation, passage="\n\n".join(passage.text for passage in held))
            for held in places.values()
            for citation in self._cite(_opening_of(held))
        ]

    @cached_property
    def _quotes(self) -> QuoteIndex:
        return QuoteIndex(self._passages)

    @cached_property
    def _words(self) -> WordIndex[int]:
        return WordIndex((at, plain(passage.text)) for at, passage in enumerate(self._passages))

    def _near(self, text: str) -> list[Passage]:
        """In a whole handbook, those that are worth a closer look."""
        if len(self._passages) <= _NEAR:
            return self._passages
        found = self._words.matches(text)
        best = heapq.nlargest(_NEAR, found, key=lambda at: found[at].score)
        return [self._passages[at] for at in sorted(best)]

    def _cite(self, support: Support | None) -> list[Citation]:
        if support is None:
            return []
        passage = support.passage
        return [
            Citation(self._names[id(passage)], str(passage.location), support.quote, passage.text)
        ]


def cite(operation: ChangeOperation, citations: Sequence[Citation]) -> None:
    operation.citations = list(citations)
    if not citations:
        operation.flags = [*operation.flags, UNCITED]


def _opening_of(passages: Sequence[Passage]) -> Support:
    """A picture is nothing to quote."""
    first = next((each for each in passages if not each.text.startswith("![")), passages[0])
    return Support(first, _opening(first.text))


def _opening(text: str) -> str:
    text = text.strip()
    if len(text) <= _QUOTE_CHARS:
        return text
    start = text[:_QUOTE_CHARS]
    sentence_end = start.rfind(". ") + 1
    return start[:sentence_end] if sentence_end else start.rsplit(" ", 1)[0]
