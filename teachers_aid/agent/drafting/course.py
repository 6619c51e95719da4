"""Adds a course's rows to a plan, fitted to the entities that the host has."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from teachers_aid.agent.drafting.material import Choices
from teachers_aid.agent.drafting.pictures import picture_flags, shows_anything
from teachers_aid.agent.drafting.section import SectionOutcome, WrittenQuestion
from teachers_aid.catalog import Entity
from teachers_aid.catalog.links import can_hold, column_to
from teachers_aid.course.builder import CourseBuilder
from teachers_aid.course.placing import Containers
from teachers_aid.course.question import Question
from teachers_aid.course.tracking import (
    COURSE,
    EXAM,
    FINAL,
    fingerprint,
    owed_key,
    place_key,
    question_fingerprints,
    quiz_key,
)
from teachers_aid.course.values import Lesson, Part, Test
from teachers_aid.errors import Refusal
from teachers_aid.markup import plain_to_markdown
from teachers_aid.outline import Outline, OutlineLesson, OutlineModule
from teachers_aid.plan import (
    ChangeOperation,
    Flag,
    TrackedQuestion,
    TrackedRow,
    is_reference,
    to_json,
)
from teachers_aid.quality import QuestionIndex
from teachers_aid.text.links import with_local_links
from teachers_aid.tools.citing import SourcePassages, cite
from teachers_aid.translation import gettext, gettext_noop
from teachers_aid.validation import PlanBuilder
from teachers_aid.validation.uniqueness import unique_rules

_NOT_REWRITTEN = Flag(
    "not_rewritten", gettext_noop("The model did not rewrite this. It is the source's text.")
)
_READING_FLAGS = {
    "ocr": Flag(
        "ocr", gettext_noop("This was read from a scan by OCR. Check it against the original.")
    ),
    "garbled": Flag(
        "unreadable_source",
        gettext_noop(
            "A formula or some letters in the source could not be read. Check it "
            "against the original."
        ),
    ),
}


class CourseWriter:
    """`rows` and `questions` say what each part of the outline became, for later revisions."""

    def __init__(self, builder: PlanBuilder, outline: Outline, choices: Choices) -> None:
        self.parts = CourseBuilder(builder, choices.values, f"{outline.title} {choices.brief}")
        mapping = self.parts.mapping
        self.builder = builder
        self.outline = outline
        self.choices = choices
        self.root, self.module = mapping.root, mapping.module
        self.lessons, self.quiz = mapping.lessons, mapping.questions
        self.rows: dict[str, TrackedRow] = {}
        self.questions: list[TrackedQuestion] = []
        self.asked = QuestionIndex()
        for document in outline.documents:
            builder.pictures.offer(document.images)

    def containers(self, module: str = "", lesson: str = "") -> Containers:
        """The rows around a place in the outline, outermost first."""
        levels = [(self.root, COURSE), (self.module, module)]
        if self.lessons:
            place = self.lessons.place
            levels.append((place, place_key(lesson) if self.lessons.is_split else lesson))
        found = {entity: self.rows[key].id for entity, key in levels if entity and key in self.rows}
        if None in found.values():
            raise Refusal(gettext("what it belongs in is not part of the course."))
        return found

    def add_course(self) -> None:
        opening = self.outline.body(self.outline.lessons[0]) if self.outline.lessons else ""
        course = (
            self._test(self.outline.title) if self.root.name == "test" else Part(self.outline.title)
        )
        self._add_titled(
            COURSE, self.root, replace(course, summary=self.outline.summary), opening, {}
        )

    def add_module(self, module: OutlineModule, values: Mapping[str, Any] | None = None) -> None:
        if self.module:
            opening = self.outline.body(module.lessons[0])
            part = Part(module.title, extras=values or {})
            self._add_titled(module.key, self.module, part, opening, self.containers())

    def add_lesson(
        self,
        lesson: OutlineLesson,
        outcome: SectionOutcome | None,
        values: Mapping[str, Any] | None = None,
    ) -> ChangeOperation:
        assert self.lessons
        containers = self.containers(self.outline.module_of(lesson.key).key)
        written, opening = self.lesson_from(lesson, outcome), self.outline.body(lesson)
        lead = self._add_lesson(lesson.key, written, containers, values, opening)
        self.annotate_lesson(lead, lesson, outcome)
        return lead

    def lesson_from(self, lesson: OutlineLesson, outcome: SectionOutcome | None) -> Lesson:
        if outcome is None or outcome.lesson is None:
            body = self._linked(self.outline.body(lesson), lesson)
            return Lesson(lesson.title, body if shows_anything(body) else lesson.title)
        written = replace(outcome.lesson, body=self._linked(outcome.lesson.body, lesson))
        # The source's headings name the lessons, unless the brief asks for other words.
        is_named = lesson.fixed_title or lesson.objectives
        is_renamed = written.title and self.choices.brief and not is_named
        return written if is_renamed else replace(written, title=lesson.title)

    def _linked(self, body: str, lesson: OutlineLesson) -> str:
        if self.lessons and self.lessons.can_link:
            return self.outline.linked(body, lesson)
        return with_local_links(body, lambda address: "")

    def annotate_lesson(
        self, operation: ChangeOperation, lesson: OutlineLesson, outcome: SectionOutcome | None
    ) -> None:
        assert self.lessons
        passages = self.outline.passages(lesson)
        cite(operation, SourcePassages(passages).for_all())
        marks = {passage.mark for _, passage in passages}
        operation.flags += [flag for mark, flag in _READING_FLAGS.items() if mark in marks]
        operation.flags += picture_flags(self.outline, lesson)
        if outcome and outcome.lesson:
            operation.flags += outcome.lesson_flags
            operation.second_reading = outcome.lesson_reading
            self.rows.pop(owed_key(lesson.key), None)
        elif outcome and self.choices.lessons == "rewritten":
            operation.flags.append(_NOT_REWRITTEN)
            # So that the next revision tries again.
            self.rows[owed_key(lesson.key)] = TrackedRow()

    def holder_for(self, lesson: OutlineLesson | None) -> Containers:
        """Where a lesson's questions go, or without a lesson, those that match none."""
        assert self.quiz
        holder, level = self.quiz.holder, self._holder_level(final=lesson is None)
        lesson = lesson or next(reversed(self.outline.lessons), None)
        title, key, containers = self.outline.title, level, self.containers()
        if level in ("module", "lesson") and lesson is None:
            containers = self._stand_ins(level)
        elif level in ("module", "lesson") and lesson:
            module = self.outline.module_of(lesson.key)
            title, key = (
                (lesson.title, lesson.key) if level == "lesson" else (module.title, module.key)
            )
            containers = self.containers(module.key, key if level == "lesson" else "")
        if holder.name != "test" or holder is self.root:
            return containers
        key = quiz_key(key)
        if key not in self.rows and not (level == COURSE and self._adopt_only_test(key)):
            design = self.outline.design
            own = design.test_word if design else ""
            word, final = own or holder.word, f"{own}: {title}" if own else f"Final {holder.word}"
            title = final if level == FINAL else f"{word[0].upper()}{word[1:]}: {title}"
            self._add_titled(key, holder, self._test(title), title, containers)
        if self.rows[key].id is None:
            raise Refusal(gettext("its test is not part of the course."))
        return containers | {holder: self.rows[key].id}

    def exam_holder(self) -> Containers:
        """A test of its own: on the course, or where the host has none there, at its end."""
        assert self.quiz
        test, level = self.quiz.holder, self._holder_level(final=True)
        if test.name != "test" or test is self.root:
            raise Refusal(gettext("this site keeps no separate tests in a course."))
        last = self.outline.lessons[-1]
        module = self.outline.module_of(last.key).key
        is_on_course = can_hold(self.root, test) and not (
            level == "lesson" or column_to(test, self.module or test) in test.required
        )
        containers = self.containers(
            *() if is_on_course else (module, last.key * (level == "lesson"))
        )
        if EXAM not in self.rows:
            title = (self.outline.design and self.outline.design.exam_title) or "Final exam"
            exam = Test(title, pass_mark=self.choices.pass_mark)
            self._add_titled(EXAM, test, exam, title, containers)
        if self.rows[EXAM].id is None:
            raise Refusal(gettext("the exam is not part of the course."))
        return containers | {test: self.rows[EXAM].id}

    def add_question(
        self, lesson: OutlineLesson, written: WrittenQuestion, containers: Containers | None = None
    ) -> ChangeOperation | None:
        """None where the course already asks nearly the same."""
        assert self.quiz
        if self.asked.duplicate_of(written.question.prompt, written.question.correct):
            return None
        question = written.question.ordered(len(self.questions))
        lead = self.parts.add_question(question, containers or self.holder_for(lesson))[0]
        annotate_question(lead, written)
        self.track_question(f"${lead.ref}", lesson.key, question)
        return lead

    def track_question(self, id: Any, lesson_key: str, question: Question) -> TrackedQuestion:
        self.asked.add(question.prompt, question.correct)
        tracked = TrackedQuestion(
            id=id,
            written=self.fingerprints(question),
            lesson=lesson_key,
            prompt=question.prompt,
            correct=question.correct,
        )
        self.questions.append(tracked)
        return tracked

    def fingerprints(self, question: Question) -> dict[str, str]:
        assert self.quiz
        return question_fingerprints(self.quiz.as_stored(question))

    def track(self, key: str, operation: ChangeOperation) -> None:
        roles = self.builder.catalog.get(operation.entity).roles
        row = self.rows.setdefault(key, TrackedRow(id=f"${operation.ref}", entity=operation.entity))
        for column in {roles.get("title"), roles.get("body")} & set(operation.attributes):
            row.written[str(column)] = fingerprint(operation.attributes[str(column)])

    def _test(self, title: str) -> Test:
        return Test(title, pass_mark=None if self.choices.exam else self.choices.pass_mark)

    def _holder_level(self, *, final: bool) -> str:
        """What each test covers: the narrowest thing that the host insists on, else a module."""
        assert self.quiz
        test = self.quiz.holder
        if test.name != "test" or test is self.root:
            return COURSE if test is self.root else test.name
        needs = {target for column, target in test.links.items() if column in test.required}
        lesson = self.lessons.place if self.lessons else None
        broad = [outer for outer in (self.root, self.module) if outer and can_hold(outer, test)]
        if lesson and can_hold(lesson, test) and (lesson in needs or not broad):
            return "lesson"
        if any(rule.columns == (column_to(test, self.root),) for rule in unique_rules(test)):
            return "module" if self.module in broad else COURSE
        needs_module = self.module in needs or broad == [self.module]
        return FINAL if final and not needs_module else "module"

    def _stand_ins(self, level: str) -> Containers:
        """A sheet of questions alone has no outline, and still its test must hang somewhere."""
        title = self.outline.title
        if self.module and "module" not in self.rows:
            self._add_titled("module", self.module, Part(title), title, self.containers())
        if level == "lesson" and self.lessons and "lesson" not in self.rows:
            self._add_lesson(
                "lesson", Lesson(title, plain_to_markdown(title)), self.containers("module")
            )
        return self.containers("module", "lesson")

    def _adopt_only_test(self, key: str) -> bool:
        """Where a course may have one test, and a stored one has it, questions go there."""
        assert self.quiz
        course = self.rows[COURSE].id
        if not is_reference(course):
            test = self.builder.scoped.inside(self.quiz.holder, self.root, course).first()
            if test is not None:
                self.rows[key] = TrackedRow(id=to_json(test.pk))
        return key in self.rows

    def _add_lesson(
        self,
        key: str,
        lesson: Lesson,
        containers: Containers,
        position: Mapping[str, Any] | None = None,
        opening: str = "",
    ) -> ChangeOperation:
        assert self.lessons
        item = self.parts.add_lesson(lesson, containers, position, opening)
        self.track(key, item[0])
        if self.lessons.is_split:
            self.track(place_key(key), item[1])
        return item[0]

    def _add_titled(
        self, key: str, entity: Entity, part: Part, opening: str, containers: Containers
    ) -> None:
        try:
            item = self.parts.add_part(entity, part, containers, opening)
        except Refusal:
            self.rows[key] = TrackedRow()
            raise
        self.track(key, item[0])


def annotate_question(lead: ChangeOperation, written: WrittenQuestion) -> None:
    lead.flags += written.flags
    lead.second_reading = written.second_reading
    cite(lead, written.citations)
