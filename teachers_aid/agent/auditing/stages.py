"""An audited item's stages: it is read, and what is disputed is corrected and read again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from teachers_aid.agent.drafting.section import SectionOutcome, SectionTask
from teachers_aid.agent.drafting.stages import correct, mend_lesson, mend_question
from teachers_aid.agent.jobs.work import Stages
from teachers_aid.agent.second_reading import LessonItem, QuestionItem, read_items
from teachers_aid.agent.second_reading.source_index import Excerpt, SourceIndex
from teachers_aid.course import Lesson, Question
from teachers_aid.plan import Citation, SecondReading
from teachers_aid.quality import check_language
from teachers_aid.translation import gettext as _
from teachers_aid.translation import gettext_noop

# A person chose the course's language, so it is no fault, and a correction keeps it.
_BRIEF = "Any language is right. A new version keeps the language of the old one."
_NOT_PLACED = SecondReading("unchecked", gettext_noop("No passage of the source was found for it."))


@dataclass(frozen=True)
class Audited:
    item: Lesson | Question
    citations: Sequence[Citation]
    excerpt: Excerpt
    reading: SecondReading = _NOT_PLACED
    # A new version that a second reading agrees with.
    correction: SectionOutcome | None = None


def audit_lesson(audited: Audited, stages: Stages) -> list[Audited]:
    lesson, excerpt = audited.item, audited.excerpt
    assert isinstance(lesson, Lesson)
    if not lesson.body.strip():
        return [replace(audited, reading=SecondReading("unchecked", _("It has no text.")))]
    if not excerpt.text:
        return [audited]
    item = LessonItem(lesson.body, excerpt.text, _BRIEF, whole=excerpt.is_basis)
    reading = read_items(stages, [item], optional=False)[0].reading
    # What a person has added is not wrong for that, so it is reported and left alone.
    faults = tuple(each for each in reading.differences if each.kind in ("changed", "dropped"))
    if reading.differences and all(each.kind == "invented" for each in reading.differences):
        return [replace(audited, reading=replace(reading, verdict="not_in_source"))]
    audited = replace(audited, reading=reading)
    if faults:
        mend = mend_lesson(_task(audited), lesson.body, replace(reading, differences=faults))
        mended = correct(stages, mend)
        if mended and all(each.kind == "invented" for each in mended.lesson_reading.differences):
            audited = replace(audited, correction=mended)
    return [audited]


def audit_questions(index: SourceIndex, group: Sequence[Audited], stages: Stages) -> list[Audited]:
    """They have one excerpt. Those that it does not settle get a look at more of the source."""
    read = _read(stages, group)
    unsettled = {
        place: replace(each, excerpt=wide)
        for place, each in enumerate(read)
        if each.reading.verdict == "not_in_source"
        and (wide := index.for_question(_question(each), each.citations, wide=True)) != each.excerpt
    }
    again = dict(zip(unsettled, _read(stages, list(unsettled.values())), strict=True))
    return [_settled(index, again.get(place, each), stages) for place, each in enumerate(read)]


def _read(stages: Stages, group: Sequence[Audited]) -> list[Audited]:
    items = [QuestionItem(_question(each), each.excerpt.text) for each in group]
    pairs = zip(group, read_items(stages, items, optional=False), strict=True)
    return [replace(a, reading=judged.reading) if a.excerpt.text else a for a, judged in pairs]


def _settled(index: SourceIndex, audited: Audited, stages: Stages) -> Audited:
    question, verdict = _question(audited), audited.reading.verdict
    if verdict == "not_in_source" and not (index.is_small or audited.citations):
        # Words find nothing across languages, so the right passage may never have been read.
        asked = " ".join([question.prompt, *dict(question.options)])
        if check_language("question", asked, audited.excerpt.text):
            return replace(audited, reading=_NOT_PLACED)
    if verdict == "disputed":
        mended = correct(stages, mend_question(_task(audited), question, audited.reading))
        if mended and mended.questions[0].second_reading.verdict == "agreed":
            return replace(audited, correction=mended)
    return audited


def _task(audited: Audited) -> SectionTask:
    excerpt, key = audited.excerpt, f"{type(audited.item).__name__} {audited.item.id}"
    return SectionTask(
        key, "Source", excerpt.text, excerpt.passages, brief=_BRIEF, whole=excerpt.is_basis
    )


def _question(audited: Audited) -> Question:
    assert isinstance(audited.item, Question)
    return audited.item
