"""Where in a course an item is, and moving it to another place there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from teachers_aid.catalog import Entity, ScopedRows, get_catalog
from teachers_aid.catalog.links import named_rows
from teachers_aid.course import Course, CourseMapping, CourseReader, Lesson, Module, Test
from teachers_aid.course.placing import Containers
from teachers_aid.errors import Refusal
from teachers_aid.models import Proposal
from teachers_aid.plan import ChangeOperation
from teachers_aid.proposals.wording import named


@dataclass(frozen=True)
class Place:
    """A module, lesson or test, stored or proposed."""

    label: str
    # It and the rows around it, outermost first.
    containers: Containers

    @property
    def entity(self) -> Entity:
        return next(reversed(self.containers))

    @property
    def id(self) -> str:
        return str(self.containers[self.entity])


class Places:
    """Those of the courses that a plan makes or changes, as its author sees them."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal = proposal
        self._catalog = get_catalog()

    def of(self, item: Sequence[ChangeOperation]) -> Place | None:
        """The innermost of the places that the item says it is in."""
        linked = {(entity, str(id)) for each in item for entity, id in self._links(each)}
        own = (each for each in item if not each.relation)
        linked -= {(self._catalog.entities.get(each.entity), str(each.row_id)) for each in own}
        around = (place for place in self._all if (place.entity, place.id) in linked)
        return max(around, key=lambda place: len(place.containers), default=None)

    def that_is(self, lead: ChangeOperation) -> Place | None:
        own = (lead.entity, str(lead.row_id))
        return next((place for place in self._all if (place.entity.name, place.id) == own), None)

    def like(self, here: Place) -> list[Place]:
        """Those of its kind in its course, itself among them."""
        course = next(iter(here.containers.items()))
        same = (place for place in self._all if place.entity is here.entity)
        return [place for place in same if course in place.containers.items()]

    def _links(self, operation: ChangeOperation) -> list[tuple[Entity, Any]]:
        entity = self._catalog.entities.get(operation.entity)
        whole = replace(operation, attributes=operation.values_after)
        return named_rows(entity, operation if operation.relation else whole) if entity else []

    @cached_property
    def _all(self) -> list[Place]:
        author = self._proposal.get_scope()
        rows = self._proposal.operations.kept()
        try:
            with author.tenant_context():
                reader = CourseReader(ScopedRows(self._catalog, author))
                courses = reader.proposed(rows.as_operations())
        except Refusal:
            # The site has no courses.
            return []
        return [place for course in courses for place in _walk(reader.mapping, course, {}, "")]


def _walk(
    mapping: CourseMapping, part: Course | Module | Lesson | Test, around: Containers, above: str
) -> Iterator[Place]:
    entity = mapping.entity_of(type(part))
    # A proposed row with no ref cannot be pointed at.
    if entity and part.id is not None and not str(part.id).startswith("$#"):
        if entity not in around:
            around = around | {entity: part.id}
            label = named(entity.name, part.title)
            yield Place(f"{label} ({above})" if above and above != part.title else label, around)
        above = "" if isinstance(part, Course) else part.title
    for name in ("modules", "lessons", "tests"):
        for inner in getattr(part, name, ()):
            yield from _walk(mapping, inner, around, above)


def relinked(operation: ChangeOperation, old: Place, new: Place) -> ChangeOperation:
    """With each link to the old place, or to a row around it, leading to the new one's."""
    entity = get_catalog().entities.get(operation.entity)
    if entity is None or operation.action in ("delete", "detach"):
        return operation

    def moved(target: Entity, id: Any) -> Any:
        is_old = target in old.containers and str(old.containers[target]) == str(id)
        return new.containers.get(target, id) if is_old else id

    if relation := entity.relations.get(operation.relation or ""):
        ends = moved(entity, operation.id), moved(relation.target, operation.target)
        return replace(operation, id=ends[0], target=ends[1])
    values = operation.values_after
    links = {
        column: to
        for column, target in entity.links.items()
        if column in values and (to := moved(target, values[column])) != values[column]
    }
    return replace(operation, attributes=operation.attributes | links) if links else operation
