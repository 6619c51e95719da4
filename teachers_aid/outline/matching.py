"""Finds the lesson that a slide or a question is about, by the rare words that they share."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log

from teachers_aid.outline.text import UNSPACED

_WORD = re.compile(rf"(?=([{UNSPACED}]{{2}}))|([^\W_{UNSPACED}]{{2,}})")
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|e|s|ies|y)$")
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """about after all also an and any are as at be been before but by can do does each false
        following for from has have how if in into is it its many may more much must no not of on
        one or our shall should so than that the their them then there these they this to true was
        we were what when where which who why will with would you your""",
    )
)
_TITLE_WEIGHT = 3
_MIN_SHARE = 0.5  # of the text's words, weighted by rarity, that the lesson must have


def terms(text: str) -> list[str]:
    words = (pair or word for pair, word in _WORD.findall(_LINK_TARGET.sub("", text).casefold()))
    return [_ENDING.sub("", word) for word in words if word not in _COMMON]


class TopicIndex:
    """BM25 over (key, title, text) entries."""

    def __init__(self, entries: Iterable[tuple[str, str, str]]) -> None:
        counts = {
            key: Counter(terms(title) * _TITLE_WEIGHT + terms(text)) for key, title, text in entries
        }
        self._size = len(counts)
        average = sum(count.total() for count in counts.values()) / max(self._size, 1) or 1
        self._postings: dict[str, dict[str, float]] = defaultdict(dict)
        for key, count in counts.items():
            damping = 1.2 * (0.5 + 0.5 * count.total() / average)
            for term, times in count.items():
                self._postings[term][key] = times / (times + damping)

    def matches(self, text: str) -> list[tuple[str, float]]:
        """The entries that have a fair share of the text's words, with their scores, best first."""
        scores: dict[str, float] = defaultdict(float)
        shares: dict[str, float] = defaultdict(float)
        wanted = sorted(set(terms(text)))
        total = 0.0
        for term in wanted:
            postings = self._postings.get(term, {})
            rarity = log(1 + self._size / max(len(postings), 1))
            total += rarity
            for key, weight in postings.items():
                scores[key] += rarity * weight
                shares[key] += rarity
        fair = [(key, score) for key, score in scores.items() if shares[key] >= _MIN_SHARE * total]
        return sorted(fair, key=lambda match: -match[1])
