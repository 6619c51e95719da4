"""The part of a revision that puts modules and lessons where the source now has them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from teachers_aid.agent.drafting.course import CourseWriter
from teachers_aid.agent.revising.rows import RevisedRows
from teachers_aid.catalog import Entity
from teachers_aid.course.arranging import Siblings
from teachers_aid.course.placing import Containers, placed_in
from teachers_aid.course.tracking import place_key
from teachers_aid.outline import Outline, OutlineLesson, Revision
from teachers_aid.plan import is_reference
from teachers_aid.translation import gettext as _
from teachers_aid.validation import Row

# By the outline's key, the position of a row that is yet to be created.
Positions = dict[str, dict[str, Any]]


class OrderReviser:
    def __init__(self, course: CourseWriter, rows: RevisedRows, revision: Revision) -> None:
        self._course = course
        self._rows = rows
        self._revision = revision

    def place_modules(self, added: Collection[str]) -> Positions:
        course, revision = self._course, self._revision
        assert course.module
        return self._arrange(
            course.module,
            course.containers(),
            {module.key: module.key for module in revision.outline.modules},
            placed={*added, *revision.moved_modules},
            leaving=revision.removed_modules,
        )

    def place_lessons(
        self, lessons: Iterable[OutlineLesson], added: Collection[str], old: Outline
    ) -> Positions:
        course, outline = self._course, self._revision.outline
        assert course.lessons
        tracked_as = place_key if course.lessons.is_split else str
        by_module: dict[str, dict[str, str]] = defaultdict(dict)
        for lesson in lessons:
            module = outline.module_of(lesson.key).key if course.module else ""
            by_module[module][lesson.key] = tracked_as(lesson.key)
        moved = {change.key for change in self._revision.changes if change.moved}
        for key in () if course.module else self._revision.moved_modules:
            moved |= {lesson.key for lesson in outline.module(key).lessons}
        positions: Positions = {}
        for module, here in by_module.items():
            containers = course.containers(module)
            for name in (name for key, name in here.items() if key in moved):
                if row := self._rows.stored.get(name):
                    self._move(row, containers)
            leaving = [tracked_as(lesson.key) for lesson in old.lessons if lesson.key not in here]
            placed = moved.union(added)
            positions |= self._arrange(course.lessons.place, containers, here, placed, leaving)
        return positions

    def _move(self, row: Row, containers: Containers) -> None:
        for column, id in placed_in(row.entity, {}, "", containers)[0].attributes.items():
            if is_reference(id) or str(row.value(column)) != str(id):
                self._rows.update(row, column, id, _("Its section has moved."))

    def _arrange(
        self,
        entity: Entity,
        containers: Containers,
        wanted: Mapping[str, str],
        placed: Collection[str],
        leaving: Iterable[str],
    ) -> Positions:
        """Stored rows are updated. `wanted` gives the name under which each key is tracked."""
        stored = self._rows.stored
        # The row where there is one, else the outline's key, unless it was dropped.
        names: dict[str, Any] = {
            key: stored.get(name, key)
            for key, name in wanted.items()
            if name in stored or name not in self._course.rows
        }
        if names.keys().isdisjoint(placed):
            return {}
        positions = Siblings(self._course.builder, entity, containers, self._rows.own).arranged(
            list(names.values()),
            {name for key, name in names.items() if key in placed},
            {stored[name] for name in leaving if name in stored},
        )
        for row, values in positions.items():
            for column, at in values.items() if isinstance(row, Row) else ():
                self._rows.update(row, column, at, _("It follows the source's new order."))
        return {key: values for key, values in positions.items() if isinstance(key, str)}
