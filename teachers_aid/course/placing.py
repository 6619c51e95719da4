"""Puts a new row inside the rows that are to hold it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from teachers_aid.catalog import Entity
from teachers_aid.catalog.links import Joint, column_to
from teachers_aid.plan import ChangeOperation

# The rows around a place in a course, outermost first: each entity with an id or a "$ref".
Containers = dict[Entity, Any]


def placed_in(
    entity: Entity, attributes: Mapping[str, Any], ref: str, containers: Mapping[Entity, Any]
) -> list[ChangeOperation]:
    """Create a row in the innermost of the containers (outermost first) that can hold it."""
    create = ChangeOperation.create(entity.name, attributes, ref)
    operations, placed = [create], False
    for container, id in reversed(list(containers.items())):
        column = column_to(entity, container)
        if column and (not placed or not entity.columns[column].null):
            create.attributes[column] = id
            placed = True
        elif not placed and (joint := Joint.between(container, entity)):
            operations.append(joint.operation("attach", id, f"${ref}"))
            placed = True
    for holder in entity.holders if entity.name == "test" and not placed else ():
        assert holder.generic
        if any(column_to(holder, container) for container in containers):
            link = {holder.generic.name: f"${ref}"}
            return operations + placed_in(holder, link, f"{ref}-place", containers)
    return operations
