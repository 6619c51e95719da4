"""A course of the host's, with what each of its lessons and questions cites."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from teachers_aid.catalog import Entity, ScopedRows
from teachers_aid.course.question import Question
from teachers_aid.course.reader import CourseReader
from teachers_aid.course.tables import Tables
from teachers_aid.course.values import Course, Lesson, Part
from teachers_aid.markup import to_html
from teachers_aid.models import StoredCitation
from teachers_aid.plan import Citation, Flag
from teachers_aid.translation import gettext as _

_TAG = re.compile(r"<([a-z][a-z0-9-]*)")


class StoredCourse:
    """Make it inside the scope's tenant_context(). Raises Refusal for a course out of scope."""

    def __init__(self, scoped: ScopedRows, id: Any) -> None:
        reader = CourseReader(scoped)
        self.mapping = mapping = reader.mapping
        self.course = reader.whole_course(id)
        self._is_html = bool(mapping.lessons and mapping.lessons.markup == "html")
        if mapping.lessons and self._is_html:
            self.course = _with_stored_bodies(self.course, mapping.lessons.content, Tables(scoped))
        self.lessons = list({lesson.id: lesson for lesson in self.course.all_lessons()}.values())
        self.questions = list(self.course.all_questions())
        self._cited: dict[tuple[str, str], list[Citation]] = defaultdict(list)
        self._citations = StoredCitation.objects.of_tenant(scoped.scope.tenant_key)
        if mapping.lessons:
            self._load(mapping.lessons.content, self.lessons)
        if mapping.questions:
            self._load(mapping.questions.question, self.questions)

    def entity_of(self, value: Part | Question) -> Entity:
        entity = self.mapping.entity_of(type(value))
        assert entity
        return entity

    def citations(self, item: Lesson | Question) -> list[Citation]:
        return list(self._cited[self.entity_of(item).name, str(item.id)])

    def losses(self, lesson: Lesson) -> list[Flag]:
        """What any new version of a stored lesson would lose, such as an embedded video."""
        body = lesson.body if self._is_html else ""
        if lost := sorted(set(_TAG.findall(body.lower())) - set(_TAG.findall(to_html(body)))):
            tags = ", ".join(f"<{tag}>" for tag in lost)
            message = _(
                "The lesson has %(tags)s, which only a person may add. Put it back by hand."
            ) % {"tags": tags}
            return [Flag("embed_lost", message)]
        return []

    def _load(self, entity: Entity, items: Sequence[Lesson | Question]) -> None:
        for row in self._citations.in_batches(entity.model, (item.id for item in items)):
            self._cited[entity.name, row.row_id].append(row.citation)


def _with_stored_bodies(course: Course, content: Entity, tables: Tables) -> Course:
    """As HTML, since a lesson that went to Markdown and back would lose some of its layout."""
    tables.load(content, [content.parse_id(lesson.id) for lesson in course.all_lessons()])

    def as_stored(lesson: Lesson) -> Lesson:
        row = tables.get(content, lesson.id)
        return (
            replace(lesson, body=str(row.values.get(content.roles["body"]) or ""))
            if row
            else lesson
        )

    modules = (
        replace(each, lessons=tuple(map(as_stored, each.lessons))) for each in course.modules
    )
    return replace(course, modules=tuple(modules))
