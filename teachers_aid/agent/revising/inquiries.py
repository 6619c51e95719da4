"""A model's work on one case: a reading that may clear the row, and then its new version."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from teachers_aid.agent.drafting.section import SectionOutcome, SectionTask
from teachers_aid.agent.drafting.stages import spelled_out, write_section
from teachers_aid.agent.jobs.lane import Lane
from teachers_aid.agent.jobs.runner import Models
from teachers_aid.agent.jobs.work import Stages, fingerprint_of
from teachers_aid.agent.revising.changes import before_and_after
from teachers_aid.agent.revising.editions import Edition
from teachers_aid.agent.revising.leads import Leads
from teachers_aid.agent.revising.survey import Case
from teachers_aid.agent.second_reading import UNCHECKED, Item, LessonItem, QuestionItem, read_items
from teachers_aid.agent.second_reading.items import expect_items
from teachers_aid.agent.second_reading.source_index import SourceIndex
from teachers_aid.course import Lesson, Question
from teachers_aid.plan import SecondReading
from teachers_aid.reading.document import Passage, join_passages
from teachers_aid.text.markdown import plain
from teachers_aid.text.words import fold
from teachers_aid.translation import gettext


@dataclass(frozen=True)
class Resolution:
    # Of the row as it is stored.
    reading: SecondReading = UNCHECKED
    written: SectionOutcome | None = None

    @property
    def is_cleared(self) -> bool:
        return self.reading.verdict == "agreed"


@dataclass(frozen=True)
class Inquiry:
    # The stored row with the new source, where a person may have put it right, or it may not
    # rest on the change at all.
    doubted: Item | None
    task: SectionTask | None
    # Then it is written again even if the reading gives no verdict.
    is_evident: bool
    # It is a lesson with words of a person's own, which the source cannot be expected to have.
    is_personal: bool = False
    # Then only a contradiction counts, as the source may never have answered it.
    is_faint: bool = False

    @property
    def fingerprint(self) -> str:
        return fingerprint_of((self.doubted, self.task and self.task.fingerprint))

    def __call__(self, stages: Stages) -> Resolution:
        reading = UNCHECKED
        if self.doubted:
            reading = read_items(stages, [self.doubted])[0].reading
            if isinstance(self.doubted, LessonItem):
                reading = _forgiving(reading, self.doubted.body)
        if self.is_faint and reading.verdict == "not_in_source":
            return Resolution()
        is_due = reading.objects or (self.is_evident and reading.verdict != "agreed")
        if not (self.task and is_due):
            return Resolution(reading)
        write = _write_personal if self.is_personal else write_section
        return Resolution(reading, write(self.task, stages))


class Inquiries:
    def __init__(self, edition: Edition, brief: str, models: Models) -> None:
        self._leads, self._outline = Leads(edition), edition.outline
        self._brief = brief
        self._models = models

    def into(self, case: Case, *, needs_writer: bool) -> Inquiry | None:
        """`needs_writer` says that a model wrote our lessons. None where no model can help."""
        is_ours = case.author == "draft" and (case.kind == "question" or needs_writer)
        if not ((is_ours and case.is_evident) or self._has_model):
            return None
        if isinstance(case.item, Lesson):
            doubted, task = self._for_lesson(case, case.item)
        else:
            doubted, task = self._for_question(case, case.item)
        is_personal = case.kind == "lesson" and case.author != "draft"
        inquiry = Inquiry(doubted, task, case.is_evident, is_personal, case.is_faint)
        return inquiry if doubted or task else None

    def _for_lesson(self, case: Case, lesson: Lesson) -> tuple[Item | None, SectionTask | None]:
        section = case.section
        if section:
            title, text, passages = section.title, self._outline.body(section), case.passages
        else:
            excerpt = self._index.for_lesson(lesson, case.new_basis())
            title, text, passages = lesson.title, excerpt.text, list(excerpt.passages)
        is_retitled = section and case.unchanged_basis is not None
        read = f"# {_nearest_heading(passages) or title}\n\n{text}" if is_retitled else text
        doubted = LessonItem(lesson.body, read, self._brief, whole=False)
        task = SectionTask(
            case.key,
            title,
            text,
            passages,
            lesson=True,
            brief=self._brief,
            earlier=lesson.body,
            whole=case.author == "draft",
            changes=before_and_after(case.changes),
        )
        # A reading would not miss what a section has gained or lost, in a lesson on part of it.
        is_read = not (section and case.is_evident) and not case.names_a_figure_that_went(
            lesson.body
        )
        return doubted if is_read else None, None if case.is_gone and case.is_evident else task

    def _for_question(
        self, case: Case, question: Question
    ) -> tuple[Item | None, SectionTask | None]:
        doubted = task = None
        may_hold = case.author != "draft" or not case.is_evident
        # A reader sees no explanation and no feedback.
        if may_hold and not case.names_a_figure_that_went(question.reasons):
            doubted = QuestionItem(
                question, self._index.for_question(question, case.new_basis()).text
            )
        if case.passages and case.author != "sheet":
            # The writer sees only what the question rests on, so that it asks about that.
            passages = self._with_their_leads(case.passages)
            task = SectionTask(
                case.key,
                _nearest_heading(passages) or self._outline.title,
                join_passages(passage for _, passage in passages),
                passages,
                questions=1,
                brief=self._brief,
                earlier=spelled_out(question),
                changes=before_and_after(case.changes),
            )
        return doubted, task

    def _with_their_leads(self, passages: list[tuple[str, Passage]]) -> list[tuple[str, Passage]]:
        found = []
        for source, passage in passages:
            found += [(source, lead.passage) for lead in self._leads.of(passage) if lead.passage]
            found.append((source, passage))
        return list(dict.fromkeys(found))

    @cached_property
    def _index(self) -> SourceIndex:
        return SourceIndex(self._outline.documents)

    @cached_property
    def _has_model(self) -> bool:
        return bool(Lane(self._models.writer).driver_if_set)


def _nearest_heading(passages: list[tuple[str, Passage]]) -> str:
    return "".join(passages[0][1].location.headings[-1:]) if passages else ""


def _write_personal(task: SectionTask, stages: Stages) -> SectionOutcome:
    """It is not mended, since that would take out what the person added."""
    written = stages.outcome(task)
    if written.lesson is None:
        expect_items(stages, [] if written.finished else [LessonItem(task.earlier, task.source)])
        return written
    item = LessonItem(written.lesson.body, task.source, task.wishes, whole=False)
    reading = _forgiving(read_items(stages, [item])[0].reading, task.earlier)
    return written.model_copy(update={"lesson_reading": reading})


def _forgiving(reading: SecondReading, earlier: str) -> SecondReading:
    """What the lesson said before, beyond the source, is not this revision's doing."""
    said = fold(plain(earlier))
    left = tuple(
        each
        for each in reading.differences
        if each.kind != "invented" or fold(plain(each.lesson_words)) not in said
    )
    if left or not reading.differences:
        return replace(reading, differences=left)
    return SecondReading(
        "agreed", gettext("It departs from the source only in what a person added.")
    )
