"""Finds the place where a quote stands word for word, in any language."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby

from teachers_aid.reading.document import Passage
from teachers_aid.text.languages import FUNCTION_WORDS
from teachers_aid.text.markdown import plain
from teachers_aid.text.sentences import LIST_LABEL, sentence_spans
from teachers_aid.text.words import words

_GAP = re.compile(r"\[?(?:\.{3}|…)\]?")
_LINE_LABEL = re.compile(rf"^{LIST_LABEL.pattern}", re.MULTILINE)
# Fewer words than this name a place only if they stand nowhere else.
_TELLING_WORDS = 4


@dataclass(frozen=True, slots=True)
class Support:
    passage: Passage
    quote: str  # Always a substring of the passage's text.


@dataclass(frozen=True, slots=True)
class _Sentence:
    start: int
    end: int
    # Each with a space after it.
    words: str


class QuoteIndex:
    """Case, accents, markup and punctuation do not count, and "…" may stand for words left out."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = list(passages)
        self._sentences = [
            (number, sentence)
            for number, passage in enumerate(self._passages)
            for sentence in _sentences_of(passage)
        ]
        self._starts = [0, *accumulate(len(each.words) for _, each in self._sentences)]
        self._words = " " + "".join(each.words for _, each in self._sentences)

    def find(self, quote: str) -> list[Support]:
        """The whole sentences that hold the quote, one Support for each run of them."""
        pieces = [piece for piece in map(_spaced, _GAP.split(_LINE_LABEL.sub("", quote))) if piece]
        quoted = "".join(pieces).split()
        if FUNCTION_WORDS.issuperset(quoted):
            return []
        if len(quoted) < _TELLING_WORDS and self._words.count(f" {pieces[0]}") > 1:
            return []
        held: set[int] = set()
        for start, piece in zip(self._places(pieces), pieces, strict=False):
            first, last = (bisect_right(self._starts, at) for at in (start, start + len(piece) - 1))
            held.update(range(first - 1, last))
        runs = groupby(enumerate(sorted(held)), lambda n: (n[1] - n[0], self._sentences[n[1]][0]))
        return [self._support([number for _, number in run]) for _, run in runs]

    def _places(self, pieces: list[str]) -> list[int]:
        """Where each piece starts, in order and close together. Empty unless all are found."""
        start = end = 0
        for piece in pieces:
            if (start := self._words.find(f" {piece}", end)) < 0:
                return []
            end = start + len(piece)
        places = [start]
        for piece in reversed(pieces[:-1]):
            places.append(self._words.rfind(f" {piece}", 0, places[-1] + 1))
        return places[::-1]

    def _support(self, run: list[int]) -> Support:
        (number, first), (_, last) = self._sentences[run[0]], self._sentences[run[-1]]
        passage = self._passages[number]
        return Support(passage, passage.text[first.start : last.end])


def _sentences_of(passage: Passage) -> tuple[_Sentence, ...]:
    return _sentences(passage.text, passage.kind in ("table_row", "table_header"))


# Every question of a lesson searches the same passages.
@lru_cache(maxsize=4096)
def _sentences(text: str, is_row: bool) -> tuple[_Sentence, ...]:
    spans = [(0, len(text))] if is_row else sentence_spans(text)
    return tuple(_Sentence(start, end, _spaced(text[start:end])) for start, end in spans)


def _spaced(markdown: str) -> str:
    return "".join(f"{word} " for word in words(plain(markdown)))
