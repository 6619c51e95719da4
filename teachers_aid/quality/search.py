"""Ranked search over the passages of a long file."""

from __future__ import annotations

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from teachers_aid.quality.text import findable_terms, fold, visible
from teachers_aid.reading.document import Passage

# The usual constants of BM25.
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75
_PHRASE_BOOST = 2


def rarity(holders: int, total: int) -> float:
    """The weight of a term that `holders` of `total` texts contain."""
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


class PassageIndex:
    """BM25 over each passage and its heading. A passage with the very phrase comes first."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = list(passages)
        self._texts = [fold(visible(passage.text)) for passage in self._passages]
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        lengths = []
        for number, passage in enumerate(self._passages):
            found = findable_terms(" ".join([self._texts[number], *passage.location.headings[-1:]]))
            lengths.append(len(found))
            for term, count in Counter(found).items():
                self._counts[term][number] = count
        mean = max(sum(lengths), 1) / max(len(lengths), 1)
        self._damping = [
            _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / mean)
            for length in lengths
        ]

    def search(self, query: str, limit: int = 5) -> list[Passage]:
        phrase = fold(query).strip('"')
        scores: dict[int, float] = defaultdict(float)
        for term in sorted(set(findable_terms(query))):
            counts = self._counts.get(term, {})
            weight = rarity(len(counts), len(self._passages))
            for number, count in counts.items():
                scores[number] += weight * count / (count + self._damping[number])
        # Function words ("shall not") are not indexed, so such a phrase is looked for everywhere.
        for number in list(scores) or range(len(self._texts) if phrase else 0):
            if phrase in self._texts[number]:
                scores[number] = (scores[number] or 1) * _PHRASE_BOOST
        best = heapq.nsmallest(limit, scores, key=lambda number: (-scores[number], number))
        return [self._passages[number] for number in best]
