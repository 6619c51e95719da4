"""A copy in memory of some of the host's rows, which a plan's operations can be laid over."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from teachers_aid.catalog import Entity, Relation, ScopedRows, all_rows, in_batches
from teachers_aid.catalog.links import Joint, column_to
from teachers_aid.course.columns import Values
from teachers_aid.plan import ChangeOperation, is_reference, to_json


@dataclass(eq=False)
class Record:
    entity: Entity
    id: Any
    values: Values


class Tables:
    """Each load is a query for an entity, however many rows it brings."""

    def __init__(self, scoped: ScopedRows) -> None:
        self._scoped = scoped
        self._catalog = scoped.catalog
        self._rows: dict[Entity, dict[str, Record]] = defaultdict(dict)
        # By through model, and there by the set of its two ends.
        self._links: dict[Any, dict[frozenset[Any], Values]] = defaultdict(dict)
        self._indexes: dict[tuple[Entity, Entity], dict[str, list[Record]]] = {}

    def get(self, entity: Entity, id: Any) -> Record | None:
        return self._rows[entity].get(_name(entity, id))

    def all(self, entity: Entity) -> list[Record]:
        return list(self._rows[entity].values())

    def load(self, entity: Entity, ids: Iterable[Any], lookup: str = "pk") -> None:
        rows = self._scoped.visible(entity).order_by(entity.ordering, "pk")
        # A link by another key than the primary one is read through the row that it names.
        links: list[Any] = [field for field in entity.fields.values() if field.is_relation]
        if indirect := [link.name for link in links if not link.target_field.primary_key]:
            rows = rows.select_related(*indirect)
        order = entity.roles.get("order")
        for row in in_batches(rows, lookup, ids):
            values = entity.readable(row) | ({order: getattr(row, order)} if order else {})
            record = Record(entity, to_json(row.pk), values)
            self._rows[entity].setdefault(str(record.id), record)

    def load_inside(self, outer: Entity, inner: Entity) -> None:
        """What the loaded rows of `outer` hold."""
        pks = [outer.parse_id(row.id) for row in self.all(outer)]
        if column := column_to(inner, outer):
            self.load(inner, pks, f"{inner.columns[column].name}__pk")
        if joint := Joint.between(outer, inner):
            relation, (near, far) = joint.relation, joint.columns
            table = all_rows(relation.through.model, self._catalog.database).order_by("pk")
            links = list(in_batches(table.values(), near, pks))
            self.load(inner, {link[far] for link in links})
            for link in links:
                self._links[relation.through.model][_ends(relation, link)] = link
        for holder in inner.holders:
            self.load_inside(outer, holder)
            self.load_shown(holder, inner)

    def load_shown(self, holder: Entity, item: Entity) -> None:
        """The rows of `item` that the loaded rows of `holder` show through their generic key."""
        assert holder.generic
        named = (str(row.values[holder.generic.name]).partition(":") for row in self.all(holder))
        self.load(item, [item.parse_id(id) for name, _, id in named if name == item.name])

    def lay_over(self, operations: Sequence[ChangeOperation]) -> None:
        """What names a row that is not loaded is passed over."""
        self._indexes.clear()
        for number, operation in enumerate(operations):
            entity = self._catalog.entities.get(operation.entity)
            if entity is None:
                continue
            values = {entity.column_names.get(k, k): v for k, v in operation.attributes.items()}
            if operation.relation in entity.relations:
                self._link(entity, entity.relations[operation.relation], operation)
            elif operation.action == "create":
                id = f"${operation.ref or f'#{number}'}"
                self._rows[entity][id] = Record(entity, id, values)
            elif operation.action == "delete":
                self._rows[entity].pop(_name(entity, operation.id), None)
            elif record := self.get(entity, operation.id):
                record.values |= values

    def inside(self, outer: Record, inner: Entity) -> list[Record]:
        """In the order that learners see them."""
        if (outer.entity, inner) not in self._indexes:
            index = defaultdict(list)
            for id, record in self._pairs(outer.entity, inner):
                index[_name(outer.entity, id)].append(record)
            self._indexes[outer.entity, inner] = index
        return self._indexes[outer.entity, inner].get(str(outer.id), [])

    def shown_by(self, holder: Record, item: Entity) -> Record | None:
        assert holder.entity.generic
        value = str(holder.values.get(holder.entity.generic.name))
        return self.get(item, value if is_reference(value) else value.removeprefix(f"{item.name}:"))

    def _pairs(self, outer: Entity, inner: Entity) -> Iterator[tuple[Any, Record]]:
        if column := column_to(inner, outer):
            for record in sorted(self.all(inner), key=lambda row: _position(inner, row.values)):
                yield record.values.get(column), record
        elif joint := Joint.between(outer, inner):
            through, (near, far) = joint.relation.through, joint.columns
            pairs = [
                (link, found)
                for link in self._links[through.model].values()
                if (found := self.get(inner, link[far]))
            ]
            pairs.sort(key=lambda p: (_position(through, p[0]), _position(inner, p[1].values)))
            yield from ((link[near], found) for link, found in pairs)
        for holder in inner.holders:
            for id, place in self._pairs(outer, holder):
                if item := self.shown_by(place, inner):
                    yield id, item

    def _link(self, entity: Entity, relation: Relation, operation: ChangeOperation) -> None:
        link = operation.attributes | {
            relation.near: _name(entity, operation.id),
            relation.far: _name(relation.target, operation.target),
        }
        links = self._links[relation.through.model]
        if operation.action == "attach":
            links[_ends(relation, link)] = link
        else:
            links.pop(_ends(relation, link), None)


def _name(entity: Entity, id: Any) -> str:
    return str(id if is_reference(id) else entity.parse_id(id))


def _ends(relation: Relation, link: Values) -> frozenset[Any]:
    return frozenset((column, str(link[column])) for column in (relation.near, relation.far))


def _position(entity: Entity, values: Values) -> float:
    """A row that has none yet will be put last."""
    position = values.get(entity.roles.get("order", ""))
    try:
        return float("inf" if position is None else position)
    except (TypeError, ValueError):
        return float("inf")
