"""Adds a course's rows to a plan, fitted to the entities that the host has."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

from teachers_aid.agent.material import Choices
from teachers_aid.agent.section import SectionOutcome, WrittenQuestion
from teachers_aid.catalog import Entity
from teachers_aid.catalog.layout import (
    LessonLayout,
    QuestionLayout,
    can_hold,
    column_to,
    placed_in,
    root_entity,
)
from teachers_aid.checking import PlanBuilder
from teachers_aid.checking.uniqueness import unique_rules
from teachers_aid.errors import Clash, Incomplete, Refusal
from teachers_aid.markup import markdown_to_plain
from teachers_aid.outline import Outline, OutlineLesson, OutlineModule
from teachers_aid.plan import ChangeOperation, Flag, TrackedQuestion, TrackedRow, to_json
from teachers_aid.quality import QuestionIndex
from teachers_aid.tools.citing import Sources, cite
from teachers_aid.tools.question import Question
from teachers_aid.tools.question_rows import create_question

Containers = dict[Entity, Any]
COURSE, FINAL = "course", "final"
_NOT_REWRITTEN = Flag("not_rewritten", "The model did not rewrite this. It is the source's text.")
_SUMMARY_CHARS = 200
_MAX_RENAMES = 50
_MAX_LOOKUP_ROWS = 200


def fingerprint(value: Any) -> str:
    return hashlib.sha256(" ".join(str(value).split()).encode()).hexdigest()[:16]


def question_fingerprint(question: Question) -> str:
    return fingerprint(ascii([question.prompt, sorted(question.options)]))


class CourseWriter:
    """`rows` and `questions` say what each part of the outline became, for later revisions."""

    def __init__(self, builder: PlanBuilder, outline: Outline, choices: Choices) -> None:
        catalog = builder.catalog
        self.builder = builder
        self.outline = outline
        self.choices = choices
        self.root = root_entity(catalog)
        module = catalog.entities.get("module")
        self.module = module if module and can_hold(self.root, module) else None
        lessons = LessonLayout.of(catalog)
        self.lessons = lessons if lessons and "body" in lessons.content.roles else None
        self.quiz = QuestionLayout.of(catalog)
        self.rows: dict[str, TrackedRow] = {}
        self.questions: list[TrackedQuestion] = []
        self.asked = QuestionIndex()
        self._titles: dict[tuple[Entity, str], set[str]] = defaultdict(set)
        self._lookups: dict[tuple[Entity, str], tuple[Any, Flag | None]] = {}

    def containers(self, module: str = "", lesson: str = "") -> Containers:
        """The rows around a place in the outline, outermost first."""
        levels = [(self.root, COURSE), (self.module, module)]
        if self.lessons:
            place = self.lessons.place
            levels.append((place, f"{lesson}:place" if self.lessons.is_split else lesson))
        found = {entity: self.rows[key].id for entity, key in levels if entity and key in self.rows}
        if None in found.values():
            raise Refusal("what it belongs in is not part of the course.")
        return found

    def add_course(self) -> None:
        opening = self.outline.body(self.outline.lessons[0]) if self.outline.lessons else ""
        self._add_titled(COURSE, self.root, self.outline.title, opening, {})

    def add_module(self, module: OutlineModule, values: Mapping[str, Any] | None = None) -> None:
        if self.module:
            opening = self.outline.body(module.lessons[0])
            self._add_titled(
                module.key, self.module, module.title, opening, self.containers(), values
            )

    def add_lesson(
        self,
        lesson: OutlineLesson,
        outcome: SectionOutcome | None,
        values: Mapping[str, Any] | None = None,
    ) -> ChangeOperation:
        assert self.lessons
        layout, ref = self.lessons, self.builder.new_ref(self.builder.catalog.get("lesson"))
        containers = self.containers(self.outline.module_of(lesson.key).key)
        written = self.lesson_values(lesson, outcome)
        title = written.pop(layout.content.roles.get("title", ""), lesson.title)
        opening = self.outline.body(lesson)

        def operations(title: str) -> list[ChangeOperation]:
            item = layout.operations(written, ref, containers)
            for operation in item:
                if operation.action == "create":
                    self._complete(operation, title, opening)
                    if operation.entity == layout.place.name:
                        operation.attributes |= values or {}
            self.annotate_lesson(item[0], lesson, outcome)
            return item

        item = self._add_with_free_title(layout.content, title, containers, operations)
        self.track(lesson.key, item[0])
        if layout.is_split:
            self.rows[f"{lesson.key}:place"] = TrackedRow(id=f"${layout.place_ref(ref)}")
        return item[0]

    def lesson_values(
        self, lesson: OutlineLesson, outcome: SectionOutcome | None
    ) -> dict[str, Any]:
        assert self.lessons
        content = self.lessons.content
        values = dict(outcome.lesson or {}) if outcome else {}
        # The source's headings name the lessons, unless the brief asks for other words.
        if lesson.fixed_title or not self.choices.brief:
            values.pop(content.roles.get("title", ""), None)
        body = content.roles["body"]
        if body not in values:
            values[body] = content.from_markdown(body, self.outline.body(lesson) or lesson.title)
        return values

    def annotate_lesson(
        self, operation: ChangeOperation, lesson: OutlineLesson, outcome: SectionOutcome | None
    ) -> None:
        assert self.lessons
        cite(operation, Sources(self.outline.passages(lesson)).for_all())
        if outcome and outcome.lesson:
            operation.flags += outcome.lesson_flags
            operation.reason = outcome.lesson_reason
        elif outcome and self.choices.lessons == "rewritten":
            operation.flags.append(_NOT_REWRITTEN)

    def holder_for(self, lesson: OutlineLesson | None) -> Containers:
        """Where a lesson's questions go, or without a lesson, those that match none."""
        assert self.quiz
        holder = self.quiz.holder
        final = lesson is None and self._test_level(final=True) == FINAL
        lesson = lesson or (self.outline.lessons[-1] if self.outline.lessons else None)
        module = self.outline.module_of(lesson.key) if lesson else None
        places = {"module": module, "lesson": lesson}
        if holder.name != "test" or holder is self.root:
            key = lesson.key if lesson and holder.name == "lesson" else ""
            return self.containers(module.key if module else "", key)
        level = FINAL if final else self._test_level()
        place = places.get(level)
        key = f"{place.key if place else level}:test"
        containers = self.containers(
            module.key if module and place else "", place.key if place and place is lesson else ""
        )
        if key not in self.rows:
            title = "Final test" if final else f"Test: {(place or self.outline).title}"
            self._add_titled(key, holder, title, title, containers)
        if self.rows[key].id is None:
            raise Refusal("its test is not part of the course.")
        return containers | {holder: self.rows[key].id}

    def add_question(
        self, lesson: OutlineLesson, written: WrittenQuestion, containers: Containers | None = None
    ) -> ChangeOperation | None:
        """None where the course already asks nearly the same."""
        assert self.quiz
        if self.asked.duplicate_of(written.question.prompt, written.question.correct):
            return None
        question = written.question.ordered(len(self.questions))
        ref = self.builder.new_ref(self.quiz.question)
        item = create_question(self.quiz, question, ref, containers or self.holder_for(lesson))
        self._complete(item[0])
        annotate_question(item[0], question, written)
        lead = self.builder.add(*item)[0]
        self.track_question(f"${ref}", lesson, question, written)
        return lead

    def track_question(
        self, id: Any, lesson: OutlineLesson, question: Question, written: WrittenQuestion
    ) -> None:
        self.asked.add(question.prompt, question.correct)
        cited = written.citations[0] if written.citations else None
        self.questions.append(
            TrackedQuestion(
                id=id,
                written={"question": question_fingerprint(question)},
                lesson=lesson.key,
                prompt=question.prompt,
                correct=question.correct,
                quote=cited.quote if cited else "",
                location=cited.location if cited else "",
            )
        )

    def track(self, key: str, operation: ChangeOperation) -> None:
        roles = self.builder.catalog.get(operation.entity).roles
        row = self.rows.setdefault(key, TrackedRow(id=f"${operation.ref}"))
        for column in {roles.get("title"), roles.get("body")} & set(operation.attributes):
            row.written[str(column)] = fingerprint(operation.attributes[str(column)])

    def other_values(self, entity: Entity, containers: Containers) -> dict[str, Any]:
        """What a new row needs beyond its text and its place."""
        operation = placed_in(entity, {}, "", containers)[0]
        self._complete(operation)
        return operation.attributes

    def _test_level(self, *, final: bool = False) -> str:
        """What each test covers: the narrowest thing that the host insists on, else a module."""
        assert self.quiz
        test = self.quiz.holder
        needs = {target for column, target in test.links.items() if column in test.required}
        lesson = self.lessons.place if self.lessons and self.outline.lessons else None
        broad = [outer for outer in (self.root, self.module) if outer and can_hold(outer, test)]
        if lesson and can_hold(lesson, test) and (lesson in needs or not broad):
            return "lesson"
        if any(rule.columns == (column_to(test, self.root),) for rule in unique_rules(test)):
            return "module" if self.module in broad else COURSE
        needs_module = self.module in needs or broad == [self.module]
        return FINAL if final and not needs_module else "module"

    def _add_titled(
        self,
        key: str,
        entity: Entity,
        title: str,
        opening: str,
        containers: Containers,
        values: Mapping[str, Any] | None = None,
    ) -> None:
        ref = self.builder.new_ref(entity)

        def operations(title: str) -> list[ChangeOperation]:
            item = placed_in(entity, values or {}, ref, containers)
            self._complete(item[0], title, opening)
            return item

        try:
            self.track(key, self._add_with_free_title(entity, title, containers, operations)[0])
        except Refusal:
            self.rows[key] = TrackedRow()
            raise

    def _add_with_free_title(
        self,
        entity: Entity,
        title: str,
        containers: Containers,
        operations: Callable[[str], Sequence[ChangeOperation]],
    ) -> list[ChangeOperation]:
        """No sibling in the plan shares the title, nor any row where the host forbids that."""
        taken = self._titles[entity, str(list(containers.values()))]
        clashes = 0
        for number in count(1):
            candidate = fit_title(entity, title, f" ({number})" if number > 1 else "")
            if candidate.casefold() in taken:
                continue
            try:
                item = self.builder.add(*operations(candidate))
            except Clash as clash:
                clashes += 1
                if entity.roles.get("title", "?") not in clash.message or clashes > _MAX_RENAMES:
                    raise
            else:
                taken.add(candidate.casefold())
                return item
        raise AssertionError("count() never ends")

    def _complete(self, operation: ChangeOperation, title: str = "", opening: str = "") -> None:
        """Fill in the title, the caller's values, and what else the host requires and we can."""
        entity, values = self.builder.catalog.get(operation.entity), operation.attributes
        if title and (column := entity.roles.get("title")):
            values[column] = entity.from_plain(column, title)
        for name, value in self.choices.values.get(entity.name, {}).items():
            values.setdefault(entity.column_names.get(name, name), value)
        for column in (column for column in entity.required if column not in values):
            if column == entity.roles.get("summary"):
                values[column] = entity.from_plain(column, _summary(entity, opening or title))
            elif column in entity.links:
                values[column], flag = self._look_up(entity, column)
                operation.flags += [flag] if flag else []

    def _look_up(self, entity: Entity, column: str) -> tuple[Any, Flag | None]:
        """For a required link such as a subject: the row whose name best fits the course."""
        if (entity, column) not in self._lookups:
            target = entity.links[column]
            rows = list(self.builder.scoped.visible(target).order_by("pk")[:_MAX_LOOKUP_ROWS])
            if not rows or target.containers:
                raise Incomplete(f"a {entity.word} needs {column}.")
            about = _words(f"{self.outline.title} {self.choices.brief}")
            best = max(rows, key=lambda row: len(about & _words(target.label(vars(row)))))
            message = f"The {target.word} “{target.label(vars(best))}” is a guess. Check it."
            flag = Flag("guessed", message) if len(rows) > 1 else None
            self._lookups[entity, column] = to_json(best.pk), flag
        return self._lookups[entity, column]


def annotate_question(lead: ChangeOperation, question: Question, written: WrittenQuestion) -> None:
    lead.flags += written.flags
    lead.reason = written.reason
    cite(lead, written.citations)


def fit_title(entity: Entity, title: str, suffix: str = "") -> str:
    column = entity.roles.get("title")
    limit = entity.columns[column].max_length if column else None
    return _shorten(title, (limit or len(title) + len(suffix)) - len(suffix)) + suffix


def _summary(entity: Entity, text: str) -> str:
    limit = entity.columns[entity.roles["summary"]].max_length or _SUMMARY_CHARS
    plain = " ".join(markdown_to_plain(text[: 10 * _SUMMARY_CHARS]).split())
    return _shorten(re.split(r"(?<=[.!?]) ", plain, maxsplit=1)[0], min(limit, _SUMMARY_CHARS))


def _shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1].rsplit(' ', 1)[0]}…"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.casefold()))
