"""The ways in which one entity's rows can hold another's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from teachers_aid.catalog.entity import Entity, Relation
from teachers_aid.plan import ChangeOperation


def column_to(entity: Entity, target: Entity) -> str | None:
    links = {**entity.parents, **entity.links}
    return next((column for column, other in links.items() if other is target), None)


@dataclass(frozen=True)
class Joint:
    """A configured many-to-many link from a container to what it holds."""

    relation: Relation
    named_from: Entity
    inner: Entity

    @classmethod
    def between(cls, outer: Entity, inner: Entity) -> Joint | None:
        for entity, target in ((outer, inner), (inner, outer)):
            for relation in entity.relations.values():
                if relation.target is target:
                    return cls(relation, entity, inner)
        return None

    @property
    def columns(self) -> tuple[str, str]:
        """The link's columns for the container and for what it holds."""
        near, far = self.relation.near, self.relation.far
        return (far, near) if self.named_from is self.inner else (near, far)

    def operation(self, action: Any, outer_id: Any, inner_id: Any, **notes: Any) -> ChangeOperation:
        id, target = (inner_id, outer_id) if self.named_from is self.inner else (outer_id, inner_id)
        name, relation = self.named_from.name, self.relation.name
        return ChangeOperation(action, name, id, relation=relation, target=target, **notes)


def can_hold(outer: Entity, inner: Entity) -> bool:
    return any(column_to(each, outer) for each in (inner, *inner.holders)) or bool(
        Joint.between(outer, inner)
    )


def named_rows(entity: Entity, operation: ChangeOperation) -> list[tuple[Entity, Any]]:
    """The ids and "$refs" in an operation, each with its entity. Some may be None."""
    named = [(entity, operation.id)]
    if operation.relation in entity.relations:
        named.append((entity.relations[operation.relation].target, operation.target))
    elif entity.links:
        for name, value in operation.attributes.items():
            if target := entity.links.get(entity.column_names.get(name, "")):
                named.append((target, value))
    return named
