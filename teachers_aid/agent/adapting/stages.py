"""An adapted item's stages: it is reworded and read, and if disputed, both once more."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from teachers_aid.agent.adapting.rewording import Rewording
from teachers_aid.agent.adapting.texts import Value, texts_of
from teachers_aid.agent.drafting.stages import objection_to, spelled_out
from teachers_aid.agent.jobs.work import Stages
from teachers_aid.agent.second_reading import Item, LessonItem, QuestionItem, read_items
from teachers_aid.agent.second_reading.items import expect_items
from teachers_aid.course import Lesson, Question
from teachers_aid.plan import SecondReading
from teachers_aid.text.search import WordIndex
from teachers_aid.translation import gettext_noop

_NO_BASIS = SecondReading("unchecked", gettext_noop("It does not rest on the stored source."))


@dataclass(frozen=True)
class AdaptedItem:
    old: Value
    # The part of the source that it rests on, if it is known to, or else the likeliest.
    source: str = ""
    has_basis: bool = False
    new: Value | None = None
    # None for a title.
    reading: SecondReading | None = None


class AdaptedLessons:
    """So that a test calls things what its lesson calls them."""

    def __init__(self, items: Iterable[AdaptedItem]) -> None:
        self._bodies = [
            (each.old.body, each.new.body)
            for each in items
            if isinstance(each.old, Lesson) and isinstance(each.new, Lesson)
        ]

    @cached_property
    def _index(self) -> WordIndex[int]:
        return WordIndex(enumerate(old for old, _ in self._bodies))

    def behind(self, questions: Sequence[AdaptedItem]) -> str:
        queries = (" ".join(text.text for text in texts_of(each.old)) for each in questions)
        bodies = (self._bodies[at][1] for query in queries for at in self._index.best(query))
        return "\n\n".join(filter(None, dict.fromkeys(bodies)))


def adapt_items(
    instruction: str, group: Sequence[AdaptedItem], stages: Stages, *, lesson: str = ""
) -> list[AdaptedItem]:
    """They have one source, and are reworded in one call."""
    values = tuple(each.old for each in group)
    work = Rewording(instruction, values, _source_for(group[0]), lesson=lesson)
    outcome = stages.outcome(work)
    if not outcome.finished:
        expect_items(stages, [item for a in group if (item := _item(a, a.old, instruction))])
        return list(group)
    reworded = [replace(a, new=new) for a, new in zip(group, work.results(outcome), strict=True)]
    return [_mended(instruction, each, stages) for each in _read(instruction, reworded, stages, "")]


def _source_for(adaptation: AdaptedItem) -> str:
    """A lesson that is the source's own text need not be sent twice."""
    old = adaptation.old
    return "" if isinstance(old, Lesson) and old.body in adaptation.source else adaptation.source


def _item(adaptation: AdaptedItem, new: Value | None, instruction: str) -> Item | None:
    old = adaptation.old
    if isinstance(new, Question):
        assert isinstance(old, Question)
        # With no source, a reading can still tell whether the key has kept its meaning.
        return QuestionItem(new, adaptation.source or spelled_out(old))
    if isinstance(new, Lesson) and isinstance(old, Lesson):
        # It must keep what the lesson says now, with a person's edits, and may add from the source.
        return LessonItem(new.body, old.body, instruction, background=_source_for(adaptation))
    return None


def _read(
    instruction: str, group: Sequence[AdaptedItem], stages: Stages, occasion: str
) -> list[AdaptedItem]:
    items = {n: item for n, a in enumerate(group) if (item := _item(a, a.new, instruction))}
    judgements = read_items(stages, list(items.values()), occasion=occasion)
    read = list(group)
    for place, judgement in zip(items, judgements, strict=True):
        own, verdict = group[place], judgement.reading.verdict
        is_sourceless = verdict == "agreed" and isinstance(own.old, Question) and not own.source
        is_own = is_sourceless or (verdict == "not_in_source" and not own.has_basis)
        read[place] = replace(own, reading=_NO_BASIS if is_own else judgement.reading)
    return read


def _mended(instruction: str, first: AdaptedItem, stages: Stages) -> AdaptedItem:
    if not (first.reading and first.reading.objects):
        return first
    work = Rewording(instruction, (first.old,), _source_for(first), objection_to(first.reading))
    [new] = work.results(stages.outcome(work, optional=True))
    [second] = _read(instruction, [replace(first, new=new, reading=None)], stages, "mended")
    return second if second.reading and second.reading.verdict != "unchecked" else first
