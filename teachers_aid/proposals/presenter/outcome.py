"""The courses that a proposal makes or changes, as it would leave them."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from teachers_aid.catalog import Entity, ScopedRows, get_catalog
from teachers_aid.course import Course, CourseMapping, CourseReader, Lesson, Module, Question, Test
from teachers_aid.course.values import Part
from teachers_aid.errors import Refusal, ScopeError
from teachers_aid.plan import is_reference
from teachers_aid.proposals.presenter.items import address, places
from teachers_aid.proposals.presenter.plan import PresentedPlan

_INNER = ("modules", "lessons", "tests", "questions")


class _AuthorsRows(ScopedRows):
    """The rows that the plan was made for, of the kinds that its reader may view."""

    def __init__(self, plan: PresentedPlan) -> None:
        super().__init__(get_catalog(), plan.proposal.get_scope())
        self._reader = plan.reader

    def may_view(self, entity: Entity) -> bool:
        # What holds a row is named to every reviewer.
        is_holder = entity.name in ("course", "module", "test")
        return is_holder or self._reader.may_view(entity)


class Outcome:
    def __init__(self, plan: PresentedPlan) -> None:
        self._plan = plan

    @cached_property
    def courses(self) -> list[Course]:
        """Whole. Empty where the site has no courses, or the author no longer exists."""
        plan = self._plan
        try:
            rows = _AuthorsRows(plan)
            with rows.scope.tenant_context():
                # Once it is applied, the site has the new rows itself.
                return [] if plan.is_applied else CourseReader(rows).proposed(plan.operations)
        except (ScopeError, Refusal):
            return []

    def for_reader(self) -> list[Course]:
        """Of a course outside the reader's own scope, only what the plan touches."""
        return [each if self._is_readers(each) else self._touched(each) for each in self.courses]

    def touches(self, part: Part | Question) -> bool:
        """Whether the plan writes it, or puts something into it or takes something out."""
        entity = self._entities[type(part)]
        if entity is None or part.id is None:
            return False
        return is_reference(part.id) or address(entity.name, part.id) in self._addresses

    @cached_property
    def _entities(self) -> dict[type, Entity | None]:
        mapping = CourseMapping.of(get_catalog())
        return {
            Course: mapping.root,
            Module: mapping.module,
            Lesson: mapping.lessons.content if mapping.lessons else None,
            Test: mapping.test,
            Question: mapping.questions.question if mapping.questions else None,
        }

    @cached_property
    def _addresses(self) -> set[tuple[str, str]]:
        found, catalog = set(), get_catalog()
        for operation in self._plan.operations:
            earlier = replace(operation, attributes={})
            found.add(address(operation.entity, operation.id))
            found.update(places(catalog, operation), places(catalog, earlier))
        return found

    def _is_readers(self, course: Course) -> bool:
        root, reader = self._entities[Course], self._plan.reader
        if root is None or course.id is None or is_reference(course.id):
            return is_reference(course.id)
        with reader.scope.tenant_context():
            return reader.visible(root).filter(pk=root.parse_id(course.id)).exists()

    def _touched(self, part: Any) -> Any:
        """The part with only those inner parts that the plan touches, or that hold such a one."""
        changes: dict[str, Any] = {}
        for name in (name for name in _INNER if hasattr(part, name)):
            inner = map(self._touched, getattr(part, name))
            changes[name] = tuple(each for each in inner if self.touches(each) or _holds(each))
        if isinstance(part, Lesson) and not self.touches(part):
            changes["body"] = ""
        return replace(part, **changes)


def _holds(part: Any) -> bool:
    return any(getattr(part, name, ()) for name in _INNER)
