"""Finds where in the sources an item comes from. A citation is a place, not a verdict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from teachers_aid.plan import ChangeOperation, Citation, Flag
from teachers_aid.quality import QuoteIndex, Support, find_quote, find_support
from teachers_aid.reading import Passage

UNCITED = Flag("uncited", "No place in the source was found for this.")
_QUOTE_CHARS = 300
_MAX_PLACES = 12


class Sources:
    def __init__(self, passages: Sequence[tuple[str, Passage]]) -> None:
        self._passages = [passage for _, passage in passages]
        self._names = {id(passage): name for name, passage in passages}

    def __bool__(self) -> bool:
        return bool(self._passages)

    def for_question(self, prompt: str, correct: Sequence[str], quote: str) -> list[Citation]:
        return self.for_quote(quote) or self._cite(
            find_support(self._passages, prompt, correct, quote)
            or find_quote(self._passages, quote[:_QUOTE_CHARS])
        )

    def for_quote(self, quote: str) -> list[Citation]:
        """Empty unless these very words stand in the source."""
        found = self._quotes.find(quote)[:_MAX_PLACES] if quote else []
        return [citation for support in found for citation in self._cite(support)]

    def for_text(self, *hints: str) -> list[Citation]:
        found = (find_quote(self._passages, hint[:_QUOTE_CHARS]) for hint in hints if hint)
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
            for citation in self._cite(Support(held[0], _opening(held[0].text)))
        ]

    @cached_property
    def _quotes(self) -> QuoteIndex:
        return QuoteIndex(self._passages)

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


def _opening(text: str) -> str:
    text = text.strip()
    if len(text) <= _QUOTE_CHARS:
        return text
    start = text[:_QUOTE_CHARS]
    sentence_end = start.rfind(". ") + 1
    return start[:sentence_end] if sentence_end else start.rsplit(" ", 1)[0]
