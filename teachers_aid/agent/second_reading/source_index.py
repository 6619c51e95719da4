"""Finds the part of a source that a stored lesson or question should be read against."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from teachers_aid.course import Lesson, Question
from teachers_aid.plan import Citation
from teachers_aid.reading import Document, Passage
from teachers_aid.reading.document import join_passages
from teachers_aid.text.markdown import plain
from teachers_aid.text.search import WordIndex

# A stretch is a section. A longer one is cut, and shorter ones are joined.
_MAX_STRETCH_CHARS = 6_000
_JOINED_CHARS = 2_000
WIDE_CHARS = 12_000
_MAX_LESSON_SOURCE_CHARS = 60_000


@dataclass(frozen=True)
class _Entry:
    number: int
    source: str
    heading: str
    passage: Passage


@dataclass(frozen=True)
class Excerpt:
    text: str = ""
    passages: Sequence[tuple[str, Passage]] = ()
    # Whether it is just what a lesson was written from, so that the lesson should teach it all.
    is_basis: bool = False


class SourceIndex:
    """By a row's basis where that still stands, and otherwise by words. No key plays a part."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._stretches = list(_stretches(documents))
        self._sizes = [_size(stretch) for stretch in self._stretches]
        self._at: dict[str, list[tuple[int, _Entry]]] = defaultdict(list)
        texts: dict[tuple[int, int], str] = {}
        for number, stretch in enumerate(self._stretches):
            for entry in stretch:
                self._at[str(entry.passage.location)].append((number, entry))
                texts[number, entry.number] = plain(entry.passage.text)
        self._by_passage = WordIndex(texts.items())
        self._by_stretch = WordIndex(
            (
                number,
                " ".join([*{e.heading for e in held}, *(texts[number, e.number] for e in held)]),
            )
            for number, held in enumerate(self._stretches)
        )
        self._excerpts: dict[tuple[int, ...], Excerpt] = {}

    def __bool__(self) -> bool:
        return bool(self._stretches)

    @property
    def is_small(self) -> bool:
        """Then a wide excerpt is all of it."""
        return sum(self._sizes) <= WIDE_CHARS

    def for_question(
        self, question: Question, citations: Sequence[Citation] = (), *, wide: bool = False
    ) -> Excerpt:
        """The likeliest section, or with `wide`, several. Empty where no word matches."""
        query = " ".join([question.prompt, *dict(question.options), *(c.quote for c in citations)])
        scores = self._scores(query, citations)
        best: dict[int, float] = defaultdict(float)
        for (number, _), match in self._by_passage.matches(query).items():
            best[number] = max(best[number], match.score)
        _add_scaled(scores, best)
        if self.is_small and (wide or not scores):
            return self._excerpt(range(len(self._stretches)))
        return self._excerpt(self._leading(scores, WIDE_CHARS if wide else 0))

    def for_lesson(self, lesson: Lesson, citations: Sequence[Citation] = ()) -> Excerpt:
        basis = self._standing_basis(citations)
        if basis and len(lesson.body) <= 2 * _size(basis):
            return _excerpt_of(basis, is_basis=True)
        if self.is_small:
            return self._excerpt(range(len(self._stretches)))
        said = [lesson.title, plain(lesson.body), *(c.passage or c.quote for c in citations)]
        limit = min(max(WIDE_CHARS, 3 * len(lesson.body)), _MAX_LESSON_SOURCE_CHARS)
        return self._excerpt(self._leading(self._scores(" ".join(said), citations), limit))

    def _standing_basis(self, citations: Sequence[Citation]) -> list[_Entry]:
        """Empty unless all of it reads as it did."""
        found: dict[int, _Entry] = {}
        for citation in citations:
            was = citation.passage or ""
            own = [e for _, e in self._at.get(citation.location, ()) if e.passage.text in was]
            if not own or _size(own) < len(was) - 2 * len(own):
                return []
            found |= {entry.number: entry for entry in own}
        return [found[number] for number in sorted(found)]

    def _scores(self, query: str, citations: Sequence[Citation]) -> Counter[int]:
        scores: Counter[int] = Counter()
        _add_scaled(scores, {n: m.score for n, m in self._by_stretch.matches(query).items()})
        for citation in citations:
            here = self._at.get(citation.location, ())
            for number in {n for n, entry in here if citation.quote in entry.passage.text}:
                scores[number] += 2 * _SCALE
        return scores

    def _leading(self, scores: Counter[int], limit: int) -> list[int]:
        """The best stretch, and the next ones that fit."""
        chosen: list[int] = []
        for number in sorted(scores, key=lambda number: (-scores[number], number)):
            limit -= self._sizes[number]
            if chosen and limit < 0:
                break
            chosen.append(number)
        return chosen

    def _excerpt(self, numbers: Iterable[int]) -> Excerpt:
        key = tuple(sorted(numbers))
        if key not in self._excerpts:
            self._excerpts[key] = _excerpt_of([e for n in key for e in self._stretches[n]])
        return self._excerpts[key]


# Whole numbers, so that every process ranks alike and finds its stored readings again.
_SCALE = 10_000


def _add_scaled(scores: Counter[int], found: dict[int, float]) -> None:
    top = max(found.values(), default=0) or 1
    scores.update({number: round(_SCALE * score / top) for number, score in found.items()})


def _excerpt_of(entries: Sequence[_Entry], *, is_basis: bool = False) -> Excerpt:
    blocks = []
    for heading, held in groupby(entries, lambda entry: entry.heading):
        blocks += [f"# {heading}"] if heading else []
        blocks.append(join_passages(entry.passage for entry in held))
    return Excerpt("\n\n".join(blocks), [(e.source, e.passage) for e in entries], is_basis)


def _size(entries: Iterable[_Entry]) -> int:
    return sum(len(entry.passage.text) for entry in entries)


def _stretches(documents: Sequence[Document]) -> Iterator[list[_Entry]]:
    held: list[_Entry] = []
    size = number = 0
    for document in documents:
        for section in document.sections:
            if held and size + len(section.body) > _JOINED_CHARS:
                yield held
                held, size = [], 0
            heading = " > ".join(section.location.headings[-2:]) or section.heading
            for passage in section.passages:
                # A table's rows mean nothing without its header.
                limit = _MAX_STRETCH_CHARS * (2 if passage.kind == "table_row" else 1)
                if held and size + len(passage.text) > limit:
                    yield held
                    held, size = [], 0
                held.append(_Entry(number, document.name, heading, passage))
                size, number = size + len(passage.text), number + 1
    if held:
        yield held
