"""A section's stages: it is written and read, and what is disputed is mended and read again."""

from __future__ import annotations

from dataclasses import replace

from teachers_aid.agent.drafting.section import SectionOutcome, SectionTask, WrittenQuestion
from teachers_aid.agent.jobs.work import Stages
from teachers_aid.agent.second_reading import (
    UNCHECKED,
    Item,
    Judgement,
    LessonItem,
    QuestionItem,
    read_items,
)
from teachers_aid.agent.second_reading.items import expect_items
from teachers_aid.course import Question
from teachers_aid.plan import SecondReading

# As long as a usual question, for the estimate.
_SOME_QUESTION = Question("?" * 90, "multiple_choice", tuple((a * 30, a == "a") for a in "abcd"))


def write_section(task: SectionTask, stages: Stages) -> SectionOutcome:
    """The part of a job for one section. Each item that it gives has its verdict."""
    written = stages.outcome(task)
    if not written.finished:
        lesson: list[Item] = [LessonItem(task.text, task.source)] if task.lesson else []
        expect_items(stages, lesson + [QuestionItem(_SOME_QUESTION, task.source)] * task.questions)
        return _judged(written, [Judgement()] * len(_items(task, written)))
    section = _judged(written, read_items(stages, _items(task, written)))
    if section.lesson and section.lesson_reading.objects:
        mended = correct(stages, mend_lesson(task, section.lesson.body, section.lesson_reading))
        if mended and mended.lesson:
            old, new = section.lesson, mended.lesson
            section.lesson = replace(old, body=new.body, title=new.title or old.title)
            section.lesson_flags, section.lesson_reading = (
                mended.lesson_flags,
                mended.lesson_reading,
            )
    for index, each in enumerate(section.questions):
        if each.second_reading.objects:
            others = [o.question.prompt for o in written.questions if o.question != each.question]
            mend = mend_question(
                replace(task, asked=tuple(others)), each.question, each.second_reading
            )
            if mended := correct(stages, mend):
                section.questions[index] = new_one = mended.questions[0]
                new_one.objective = new_one.objective or each.objective
    return section


def correct(stages: Stages, mend: SectionTask) -> SectionOutcome | None:
    """One item, written again. None until it has also been read again, which may never be."""
    mended = stages.outcome(mend, optional=True)
    items = _items(mend, mended) if mended.finished else []
    judgements = read_items(stages, items, occasion="mended")
    if not items or judgements[0].reading.verdict == UNCHECKED.verdict:
        return None
    return _judged(mended, judgements)


def objection_to(reading: SecondReading) -> str:
    """For the writer."""
    lines = []
    for each in reading.differences:
        quotes = {"Source": each.source_words, "Lesson": each.lesson_words}
        lines.append(" ".join([each.reason, *(f"{k}: “{v}”" for k, v in quotes.items() if v)]))
    return "\n".join(lines) or reading.for_writer


def mend_lesson(task: SectionTask, body: str, reading: SecondReading) -> SectionTask:
    return replace(
        task, lesson=True, questions=0, exam=0, earlier=body, objection=objection_to(reading)
    )


def mend_question(task: SectionTask, question: Question, reading: SecondReading) -> SectionTask:
    earlier = spelled_out(question)
    return replace(
        task, lesson=False, questions=1, exam=0, earlier=earlier, objection=objection_to(reading)
    )


def spelled_out(question: Question) -> str:
    """For a writer that is to replace it."""
    lines = [question.prompt]
    for text, is_right in question.options:
        lines.append(f"{'Right' if is_right else 'Wrong'}: {text}")
        lines += [f"  Its feedback: {said}"] if (said := question.feedback.get(text)) else []
    return "\n".join(lines + [f"Explanation: {question.explanation}"] * bool(question.explanation))


def _items(task: SectionTask, written: SectionOutcome) -> list[Item]:
    items: list[Item] = [QuestionItem(each.question, task.source) for each in written.questions]
    if written.lesson:
        items.append(LessonItem(written.lesson.body, task.source, task.wishes, task.whole))
    return items


def _judged(written: SectionOutcome, judgements: list[Judgement]) -> SectionOutcome:
    """A copy, as the outcome itself is the runner's."""
    pairs = zip(written.questions, judgements, strict=False)
    section = written.model_copy(update={"questions": [_with(*pair) for pair in pairs]})
    if written.lesson:
        section.lesson_reading = judgements[-1].reading
    return section


def _with(written: WrittenQuestion, judgement: Judgement) -> WrittenQuestion:
    codes = {flag.code for flag in written.flags}
    flags = written.flags + [flag for flag in judgement.flags if flag.code not in codes]
    return written.model_copy(update={"second_reading": judgement.reading, "flags": flags})
