"""Ranked search over the passages of a long file."""

from __future__ import annotations

import heapq
from collections.abc import Iterable

from teachers_aid.reading.document import Passage
from teachers_aid.text.markdown import plain
from teachers_aid.text.search import WordIndex
from teachers_aid.text.words import fold

_PHRASE_BOOST = 2


class PassageIndex:
    """Searches each passage with its heading. A passage with the very phrase comes first."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = list(passages)
        self._texts = [fold(plain(passage.text)) for passage in self._passages]
        self._index = WordIndex(
            (number, " ".join([self._texts[number], *passage.location.headings[-1:]]))
            for number, passage in enumerate(self._passages)
        )

    def search(self, query: str, limit: int = 5) -> list[Passage]:
        phrase = fold(query).strip('"')
        scores = {number: match.score for number, match in self._index.matches(query).items()}
        # Function words ("shall not") are not indexed, so such a phrase is looked for everywhere.
        for number in list(scores) or range(len(self._texts) if phrase else 0):
            if phrase in self._texts[number]:
                scores[number] = scores.get(number, 1) * _PHRASE_BOOST
        best = heapq.nsmallest(limit, scores, key=lambda number: (-scores[number], number))
        return [self._passages[number] for number in best]
