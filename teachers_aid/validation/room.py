"""The operations that free a position which a row is about to take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from teachers_aid.catalog import Entity, Relation, all_rows
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation
from teachers_aid.validation.projection import Projection, Row
from teachers_aid.validation.uniqueness import position_rule, sibling_columns
from teachers_aid.validation.values import clean_value

Item = list[ChangeOperation]


def room_for(projection: Projection, item: Sequence[ChangeOperation]) -> list[Item]:
    """In an order in which they can be written where positions are unique."""
    for operation in item:
        # What is wrong with an operation is for its own check to say.
        with suppress(Refusal):
            if moves := _room(projection, operation):
                return moves
    return []


def _room(projection: Projection, operation: ChangeOperation) -> list[Item]:
    entity = projection.scoped.catalog.get(operation.entity)
    relation, attributes = entity.relations.get(operation.relation or ""), operation.attributes
    if relation:
        entity = relation.through
        attributes = attributes | {relation.near: operation.id, relation.far: operation.target}
    values = {entity.column_names.get(name): value for name, value in attributes.items()}
    column = entity.roles.get("order", "")
    # Rows that are linked to their containers have no one set of siblings.
    is_adrift = entity.containers and not entity.parents
    if values.get(column) is None or column not in entity.fields or is_adrift:
        return []
    wanted = clean_value(entity, column, values[column])
    mover = projection.find(entity, operation.id) if operation.action == "update" else None
    place: dict[str, Any] = {}
    for shared in sibling_columns(entity):
        if shared in entity.links and values.get(shared) is not None:
            place[shared] = projection.find(entity.links[shared], values[shared])
        elif shared in entity.parents:
            held = mover.value(shared) if mover else None
            is_stored = held is not None and not isinstance(held, Row)
            place[shared] = projection.stored(entity.parents[shared], held) if is_stored else held
    siblings = siblings_at(projection, entity, place)
    old = mover.value(column) if mover and mover in siblings else None
    moves = _shifts({r: r.value(column) for r in siblings if r is not mover}, wanted, old)
    reason = f"Makes room for the {entity.word} at position {wanted}."
    if mover and old is not None and moves and position_rule(entity):
        # It holds a position that one of the others needs.
        last = max(siblings[-1].value(column), *moves.values())
        moves = {mover: last + 1} | moves
    items = (_move(row, to, relation, reason) for row, to in moves.items())
    return list(filter(None, items))


def siblings_at(projection: Projection, entity: Entity, place: dict[str, Any]) -> list[Row]:
    """In their order. `place` has the row, or None, for each column that siblings share."""
    column = entity.roles["order"]
    return sorted(_siblings(projection, entity, place), key=lambda row: row.value(column))


def _siblings(projection: Projection, entity: Entity, place: dict[str, Any]) -> Iterator[Row]:
    """Those in the place that have a position and may be moved, as the plan leaves them."""
    column, catalog = entity.roles["order"], projection.scoped.catalog
    field = entity.columns[column]
    # Lessons and quizzes may be rows of one table, with one run of positions.
    kinds = [e for e in catalog if e.fields.get(column) is field] or [entity]
    outer = [row for row in place.values() if row]
    found = list(projection.pointed_at.get(outer[0], ()) if outer else projection.refs.values())
    within = {f"{entity.columns[c].name}__pk": row and row.pk for c, row in place.items()}
    for kind in kinds if all(row.instance for row in outer) else ():
        is_link = kind.model in catalog.link_tables
        rows = (
            all_rows(kind.model, catalog.database) if is_link else projection.scoped.visible(kind)
        )
        found += projection.adopt(kind, sorted(rows.filter(**within), key=lambda row: row.pk))
    for row in dict.fromkeys(found):
        if row.entity in kinds and not row.deleted and row.value(column) is not None:
            is_here = (row.is_in(c, p) if p else row.value(c) is None for c, p in place.items())
            if all(is_here):
                yield row


def _shifts(positions: dict[Row, Any], wanted: Any, old: Any) -> dict[Row, Any]:
    """Rows move by one, as far as the first gap: the one that the row leaves, if it is nearer."""
    if wanted == old or wanted not in positions.values():
        return {}
    between = [at for at in positions.values() if old is not None and old < at <= wanted]
    step = -1 if between and len(between) <= wanted - old else 1
    moves, taken = [], wanted
    for row, at in list(positions.items())[::step]:
        if step * wanted <= step * at <= step * taken:
            taken += step
            moves.append((row, taken))
    return dict(reversed(moves))


def _move(row: Row, to: Any, relation: Relation | None, reason: str) -> Item:
    position = {row.entity.roles["order"]: to}
    if relation is None:
        return [ChangeOperation.update(row.entity.name, row.id, position, reason=reason)]
    if row.instance is None:
        # The plan itself gave this link its position.
        return []
    # A link has no update, so it is made again.
    values = row.entity.readable(row.instance)
    link = (row.entity.links[relation.near].name, values.pop(relation.near), relation.name)
    target = values.pop(relation.far)
    return [
        ChangeOperation.detach(*link, target, reason=reason),
        ChangeOperation.attach(*link, target, values | position),
    ]
