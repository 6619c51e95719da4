"""Adds a course's parts to a plan, with whatever else the host requires of a new row."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from teachers_aid.catalog import Entity
from teachers_aid.catalog.labels import word
from teachers_aid.catalog.links import Joint
from teachers_aid.course.columns import fit_title, shorten, write_part
from teachers_aid.course.mapping import CourseMapping
from teachers_aid.course.placing import Containers, placed_in
from teachers_aid.course.question import Question
from teachers_aid.course.values import Course, Lesson, Part, Test
from teachers_aid.errors import Clash, Incomplete
from teachers_aid.markup import markdown_to_plain
from teachers_aid.pictures.links import exchanged, without_placeholders
from teachers_aid.plan import ChangeOperation, Flag, to_json
from teachers_aid.translation import gettext as _
from teachers_aid.validation import PlanBuilder

_SUMMARY_CHARS = 200
_MAX_RENAMES = 50
_MAX_LOOKUP_ROWS = 200


Item = list[ChangeOperation]
Added = Iterator[tuple[Part | Question, ChangeOperation]]


class CourseBuilder:
    """Each method adds one item and returns its operations, or raises Refusal and adds nothing."""

    def __init__(
        self,
        builder: PlanBuilder,
        values: Mapping[str, Mapping[str, Any]] | None = None,
        topic: str = "",
    ) -> None:
        """`values` are the caller's, by entity. `topic` is what the course is about."""
        self.mapping = CourseMapping.of(builder.catalog)
        self._builder = builder
        self._values = values or {}
        self._topic = _words(topic)
        self._titles: dict[tuple[Entity, str], set[str]] = defaultdict(set)
        self._lookups: dict[tuple[Entity, str], tuple[Any, Flag | None]] = {}

    def add_part(
        self, entity: Entity, part: Part, containers: Containers, opening: str = ""
    ) -> Item:
        """The row of a course, a module or a test. A required summary is cut from `opening`."""
        ref = self._builder.new_ref(entity)

        def item_with(title: str) -> Item:
            item = placed_in(entity, write_part(entity, replace(part, title="")), ref, containers)
            return self._completed(item, title, opening)

        return self._add_titled(entity, part.title, containers, item_with)

    def add_lesson(
        self,
        lesson: Lesson,
        containers: Containers,
        position: Mapping[str, Any] | None = None,
        opening: str = "",
    ) -> Item:
        """The row with the body comes first, and then its place, where that is another."""
        layout, ref = (
            self.mapping.lessons,
            self._builder.new_ref(self._builder.catalog.get("lesson")),
        )
        assert layout
        values = write_part(layout.content, replace(lesson, title=""))

        def item_with(title: str) -> Item:
            item = layout.operations(values, ref, containers)
            item[layout.is_split].attributes |= position or {}
            return self._completed(item, title, opening or lesson.body)

        return self._add_titled(layout.content, lesson.title, containers, item_with)

    def add_question(self, question: Question, containers: Containers) -> Item:
        return self._builder.add(*self.question_item(question, containers))

    def question_item(self, question: Question, containers: Containers, ref: str = "") -> Item:
        """What add_question() would add."""
        layout = self.mapping.questions
        assert layout
        ref = ref or self._builder.new_ref(layout.question)
        return self._completed(layout.create(question, ref, containers))

    def add_course(self, course: Course) -> Added:
        """A new course, part by part: each with the operation that leads its item."""
        root, module = self.mapping.root, self.mapping.module
        is_test = root is self.mapping.test and len(course.tests) == 1
        own = replace(course.tests[0], title=course.title) if is_test else course
        lead = self.add_part(root, own, {})[0]
        yield course, lead
        outer, asked = {root: f"${lead.ref}"}, dict[Any, str]()
        for each in course.modules:
            containers = outer
            if module and each.title:
                lead = self.add_part(module, each, outer)[0]
                containers = outer | {module: f"${lead.ref}"}
                yield each, lead
            for lesson in each.lessons if self.mapping.lessons else ():
                item = self.add_lesson(lesson, containers)
                yield lesson, item[0]
                rows = {self._builder.catalog.get(op.entity): f"${op.ref}" for op in item if op.ref}
                yield from self._add_tests(lesson.tests, containers | rows, asked)
            yield from self._add_tests(each.tests, containers, asked)
        yield from self._add_tests(course.tests, outer, asked)

    def _add_tests(self, tests: Sequence[Test], outer: Containers, asked: dict[Any, str]) -> Added:
        entity, layout = self.mapping.test, self.mapping.questions
        for test in tests:
            containers = outer
            if entity and entity is not self.mapping.root:
                lead = self.add_part(entity, test, outer)[0]
                containers = outer | {entity: f"${lead.ref}"}
                yield test, lead
            for question in test.questions if layout else ():
                assert layout
                joint = Joint.between(layout.holder, layout.question)
                if joint and question.id is not None and question.id in asked:
                    holder = containers[layout.holder]
                    self._builder.add(joint.operation("attach", holder, asked[question.id]))
                    continue
                lead = self.add_question(question, containers)[0]
                asked[question.id] = f"${lead.ref}"
                yield question, lead

    def _completed(self, item: Item, title: str = "", opening: str = "") -> Item:
        for operation in item:
            if operation.action == "create":
                self._complete(operation, title, opening)
        return item

    def _add_titled(
        self,
        entity: Entity,
        title: str,
        containers: Mapping[Entity, Any],
        item_with: Callable[[str], Sequence[ChangeOperation]],
    ) -> list[ChangeOperation]:
        """No sibling in the plan shares the title, nor any row where the host forbids that."""
        taken = self._titles[entity, str(list(containers.values()))]
        titles = (fit_title(entity, title, f" ({n})" if n > 1 else "") for n in count(1))
        free = (each for each in titles if each.casefold() not in taken)
        renames = 0
        while True:
            candidate = next(free)
            try:
                item = self._builder.add(*item_with(candidate))
            except Clash as clash:
                renames += 1
                if entity.roles.get("title") not in clash.columns or renames > _MAX_RENAMES:
                    raise
            else:
                taken.add(candidate.casefold())
                return item

    def _complete(self, operation: ChangeOperation, title: str, opening: str) -> None:
        entity, values = self._builder.catalog.get(operation.entity), operation.attributes
        if title and (column := entity.roles.get("title")):
            values[column] = entity.from_plain(column, title)
        for name, value in self._values.get(entity.name, {}).items():
            values.setdefault(entity.column_names.get(name, name), value)
        for column in (column for column in entity.required if column not in values):
            if column == entity.roles.get("summary"):
                summary = _summary(entity, opening) or _summary(entity, title)
                values[column] = entity.from_plain(column, summary)
            elif column in entity.links:
                if (entity, column) not in self._lookups:
                    self._lookups[entity, column] = self._look_up(entity, column)
                values[column], flag = self._lookups[entity, column]
                operation.flags += [flag] if flag else []

    def _look_up(self, entity: Entity, column: str) -> tuple[Any, Flag | None]:
        """For a required link such as a subject: the row whose name best fits the course."""
        target = entity.links[column]
        if target.containers and not target.config.shared:
            raise Incomplete(f"a {entity.word} needs {column}.")
        field: Any = entity.columns[column]
        allowed = self._builder.scoped.visible(target).complex_filter(field.get_limit_choices_to())
        rows = list(allowed.order_by("pk")[:_MAX_LOOKUP_ROWS])
        if not rows:
            raise Incomplete(
                f"a {entity.word} needs {column}, and there is no {target.word} that you can see."
            )
        best = max(rows, key=lambda row: len(self._topic & _words(target.label(vars(row)))))
        title = target.label(vars(best))
        message = _("The %(word)s “%(title)s” is a guess. Check it.") % {
            "word": word(target.name),
            "title": title,
        }
        return to_json(best.pk), Flag("guessed", message) if len(rows) > 1 else None


def _summary(entity: Entity, text: str) -> str:
    limit = entity.columns[entity.roles["summary"]].max_length or _SUMMARY_CHARS
    text = without_placeholders(exchanged(text, lambda picture: ""))
    plain = " ".join(markdown_to_plain(text[: 10 * _SUMMARY_CHARS]).split())
    return shorten(re.split(r"(?<=[.!?]) ", plain, maxsplit=1)[0], min(limit, _SUMMARY_CHARS))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.casefold()))
