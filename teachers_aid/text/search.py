"""Ranks texts by the rare words that they share with a query."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from heapq import nlargest
from typing import Generic, TypeVar

from teachers_aid.text.words import findable_terms, language_of, terms

K = TypeVar("K", bound=Hashable)

# The usual constants of BM25.
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75


def rarity(holders: int, total: int) -> float:
    """The weight of a term that `holders` of `total` texts contain."""
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


@dataclass(slots=True)
class Match:
    score: float = 0
    # How much of the query the text has, its words weighted by their rarity.
    share: float = 0


class WordIndex(Generic[K]):
    """BM25 over plain texts, each under a key."""

    def __init__(self, texts: Iterable[tuple[K, str]]) -> None:
        by_key = dict(texts)
        self._language = language_of(by_key.values())
        counts = {k: Counter(findable_terms(text, self._language)) for k, text in by_key.items()}
        self._size = len(counts)
        mean = sum(count.total() for count in counts.values()) / max(self._size, 1) or 1
        self._postings: dict[str, dict[K, float]] = defaultdict(dict)
        for key, count in counts.items():
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * count.total() / mean)
            for term, times in count.items():
                self._postings[term][key] = times / (times + damping)

    def matches(self, query: str) -> dict[K, Match]:
        """Every text that has a word of the query."""
        found: dict[K, Match] = defaultdict(Match)
        weights = {
            term: rarity(max(len(self._postings.get(term, ())), 1), max(self._size, 1))
            for term in sorted(set(findable_terms(query, self._language)))
        }
        said = set(terms(query, self._language))
        total = sum(weight for term, weight in weights.items() if term in said)
        for term, weight in weights.items():
            for key, frequency in self._postings.get(term, {}).items():
                found[key].score += weight * frequency
                found[key].share += weight / total if term in said else 0
        return dict(found)

    def best(self, query: str, count: int = 1) -> list[K]:
        """The keys of at most so many texts that match, the likeliest first."""
        matches = self.matches(query)
        return nlargest(count, matches, key=lambda key: matches[key].score)
