"""Follows a quoted passage from one version of a document into the next."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from teachers_aid.outline.carrying import Versions
from teachers_aid.outline.model import Outline
from teachers_aid.outline.parts import Part
from teachers_aid.outline.text import cuttable_spans, fingerprint, passage_fingerprint
from teachers_aid.reading.document import Location, Passage


class Followed(NamedTuple):
    lesson_key: str
    source: str
    passage: Passage
    quote: str


class _Held(NamedTuple):
    lesson_key: str
    part: Part
    passage: Passage
    words: str


class _Stream:
    """Passages as one run of words, in which paragraph breaks make no difference."""

    def __init__(self, pieces: Iterable[str]) -> None:
        padded = [f"{words} " if words else "" for words in pieces]
        self.text = " " + "".join(padded)
        self._ends = list(accumulate(map(len, padded)))

    def covering(self, words: str) -> range:
        """The pieces over which these words first occur."""
        start = self.text.find(f" {words} ") if words else -1
        if start < 0:
            return range(0)
        return range(
            bisect_right(self._ends, start), bisect_right(self._ends, start + len(words)) + 1
        )


class _Section:
    def __init__(self, held: Iterable[_Held] = ()) -> None:
        self.held = sorted(held, key=lambda item: item.part.position)
        self.stream = _Stream(item.words for item in self.held)
        self.by_words: dict[str, list[_Held]] = defaultdict(list)
        for item in self.held:
            self.by_words[item.words].append(item)


class Follower:
    def __init__(self, versions: Versions) -> None:
        self.versions = versions

    def follow(
        self, lesson_key: str, quote: str, location: Location | str | None
    ) -> Followed | None:
        cited = self._cited(lesson_key, quote, location)
        found = [self._unchanged(item) for item in cited]
        # Where the words stand twice in the lesson, either place may be the one that was cited.
        if not found or not all(found):
            return None
        places = found[0]
        for place in places:
            if words := _requote(quote, place.passage):
                break
        else:
            place = places[0]
            words = place.passage.text
        if self.versions.new.lesson(place.lesson_key).left_out:
            return None
        return Followed(place.lesson_key, place.part.source, place.passage, words)

    def _cited(self, lesson_key: str, quote: str, location: Location | str | None) -> list[_Held]:
        held = _held(self.versions.old, lesson_key)
        held = [item for item in held if str(item.passage.location) == str(location)] or held
        words = passage_fingerprint(Passage(quote, Location(), "list_item"))
        if not words:
            return []
        return (
            [item for item in held if quote in item.passage.text]
            or [item for item in held if f" {words} " in f" {item.words} "]
            or [held[at] for at in _Stream(item.words for item in held).covering(words)]
        )

    def _unchanged(self, item: _Held) -> list[_Held]:
        """The new passage with the same words, or the passages that they were reflowed into."""
        versions = self.versions
        old = self._old_sections[item.part.heading]
        heading = versions.heading(item.part.heading)
        new = self._new_sections.get(heading, _Section()) if heading else _Section()
        twins = new.by_words.get(item.words, [])
        if own := [twin for twin in twins if twin.lesson_key == item.lesson_key]:
            had = sum(twin.lesson_key == item.lesson_key for twin in old.by_words[item.words])
            if len(own) >= had:
                return own[:1]
        if len(twins) >= len(old.by_words[item.words]):
            return twins[:1]
        reflowed = [new.held[at] for at in new.stream.covering(item.words)]
        around = " ".join(other.words for other in reflowed if other.words)
        is_intact = new.stream.text.count(item.words) >= old.stream.text.count(item.words)
        if is_intact and old.stream.covering(around):
            return reflowed
        return self._arrivals.get(item.words, [])[:1]

    @cached_property
    def _old_sections(self) -> dict[Part, _Section]:
        return _sections(self.versions.old)

    @cached_property
    def _new_sections(self) -> dict[Part, _Section]:
        return _sections(self.versions.new)

    @cached_property
    def _arrivals(self) -> dict[str, list[_Held]]:
        """The passages that stand in a section which did not have them before."""
        had = Counter(
            (self.versions.heading(heading), item.words)
            for heading, section in self._old_sections.items()
            for item in section.held
        )
        arrivals: dict[str, list[_Held]] = defaultdict(list)
        for heading, section in self._new_sections.items():
            for words, items in section.by_words.items():
                arrivals[words] += items[had[heading, words] :]
        return arrivals


def _held(outline: Outline, lesson_key: str) -> list[_Held]:
    parts = (part for part in outline.lesson(lesson_key).parts if not part.is_heading)
    passages = ((part, outline.sources.passage(part)) for part in parts)
    return [_Held(lesson_key, part, p, passage_fingerprint(p)) for part, p in passages]


def _sections(outline: Outline) -> dict[Part, _Section]:
    held = defaultdict(list)
    for lesson in outline.all_lessons:
        for item in _held(outline, lesson.key):
            held[item.part.heading].append(item)
    return {heading: _Section(items) for heading, items in held.items()}


def _requote(quote: str, passage: Passage) -> str:
    """The quote as this passage spells it, widened to whole sentences if its markup changed."""
    if found := re.search(r"\s+".join(map(re.escape, quote.split())), passage.text):
        return found[0]
    spans = cuttable_spans(passage)
    stream = _Stream(fingerprint(passage.text[start:end]) for start, end in spans)
    run = stream.covering(passage_fingerprint(Passage(quote, passage.location, "list_item")))
    return passage.text[spans[run[0]][0] : spans[run[-1]][1]].strip() if run else ""
