"""Finds the lesson that a slide or a question is about."""

from __future__ import annotations

from collections.abc import Iterable

from teachers_aid.text.markdown import plain
from teachers_aid.text.search import WordIndex

_TITLE_WEIGHT = 3
_MIN_SHARE = 0.5


class TopicIndex:
    """Over (key, title, Markdown) entries."""

    def __init__(self, entries: Iterable[tuple[str, str, str]]) -> None:
        self._index = WordIndex(
            (key, f"{title}; " * _TITLE_WEIGHT + plain(text)) for key, title, text in entries
        )

    def matches(self, text: str) -> list[tuple[str, float]]:
        """The entries that have a fair share of the text's words, with their scores, best first."""
        found = self._index.matches(plain(text)).items()
        fair = [(key, match.score) for key, match in found if match.share >= _MIN_SHARE]
        return sorted(fair, key=lambda match: -match[1])
