"""The part of a revision that puts modules and lessons where the source now has them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from teachers_aid.agent.arranging import arrange
from teachers_aid.agent.drafting.course import CourseWriter
from teachers_aid.agent.revising.rows import RevisedRows
from teachers_aid.catalog import Entity, all_rows
from teachers_aid.catalog.links import column_to
from teachers_aid.course.placing import Containers, placed_in
from teachers_aid.outline import Outline, OutlineLesson, Revision
from teachers_aid.plan import is_reference
from teachers_aid.validation import Row
from teachers_aid.validation.uniqueness import position_rule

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
        suffix = ":place" if course.lessons.is_split else ""
        by_module: dict[str, dict[str, str]] = defaultdict(dict)
        for lesson in lessons:
            module = outline.module_of(lesson.key).key if course.module else ""
            by_module[module][lesson.key] = lesson.key + suffix
        moved = {change.key for change in self._revision.changes if change.moved}
        for key in () if course.module else self._revision.moved_modules:
            moved |= {lesson.key for lesson in outline.module(key).lessons}
        positions: Positions = {}
        for module, here in by_module.items():
            containers = course.containers(module)
            for name in (name for key, name in here.items() if key in moved):
                if row := self._rows.stored.get(name):
                    self._move(row, containers)
            leaving = [lesson.key + suffix for lesson in old.lessons if lesson.key not in here]
            placed = moved.union(added)
            positions |= self._arrange(course.lessons.place, containers, here, placed, leaving)
        return positions

    def _move(self, row: Row, containers: Containers) -> None:
        for column, id in placed_in(row.entity, {}, "", containers)[0].attributes.items():
            if is_reference(id) or str(row.value(column)) != str(id):
                self._rows.update(row, column, id, "Its section has moved.")

    def _arrange(
        self,
        entity: Entity,
        containers: Containers,
        wanted: Mapping[str, str],
        placed: Collection[str],
        leaving: Iterable[str],
    ) -> Positions:
        """Stored rows are updated. `wanted` gives the name under which each key is tracked."""
        stored, column = self._rows.stored, entity.roles.get("order", "")
        outer = next((each for each in reversed(containers) if column_to(entity, each)), None)
        # The row where there is one, else the outline's key, unless it was dropped.
        names: dict[str, Any] = {
            key: stored.get(name, key)
            for key, name in wanted.items()
            if name in stored or name not in self._course.rows
        }
        if names.keys().isdisjoint(placed) or outer is None or column not in entity.fields:
            return {}
        held = self._held(entity, outer, containers[outer])
        others = self._taken_by_others(entity, outer, containers[outer], held)
        positions = arrange(
            {row: row.value(column) or 0 for row in held} | others,
            list(names.values()),
            {name for key, name in names.items() if key in placed},
            {*others, *(stored[name] for name in leaving if name in stored)},
            unique=position_rule(entity) is not None,
        )
        for row, position in positions.items():
            if isinstance(row, Row):
                self._rows.update(row, column, position, "It follows the source's new order.")
        return {key: {column: at} for key, at in positions.items() if isinstance(key, str)}

    def _taken_by_others(
        self, entity: Entity, outer: Entity, id: Any, held: list[Row]
    ) -> dict[Any, int]:
        """Unique positions of rows that cannot move: of another kind, or hidden by a manager."""
        rule, link = position_rule(entity), column_to(entity, outer)
        if rule is None or link not in rule.columns or is_reference(id):
            return {}
        rows = all_rows(rule.model, self._course.builder.catalog.database)
        rows = rows.filter(**{f"{entity.columns[link].name}__pk": id})
        rows = rows.exclude(pk__in=[row.pk for row in held])
        return {(at,): at for at in rows.values_list(entity.roles["order"], flat=True) if at}

    def _held(self, entity: Entity, outer: Entity, id: Any) -> list[Any]:
        if is_reference(id):
            return []
        builder = self._course.builder
        pks = builder.scoped.inside(entity, outer, id).values_list("pk", flat=True)
        return list(map(self._rows.own, builder.checker.projection.find_many(entity, pks).values()))
