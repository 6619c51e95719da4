"""The host's rows as they are stored, and as they would be after the operations so far."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db import connections
from django.db.models import Model, QuerySet

from teachers_aid.catalog import Entity, Relation, ScopedRows, all_rows, in_batches
from teachers_aid.catalog.scoping import anchors, is_limited, not_found
from teachers_aid.errors import Refusal
from teachers_aid.plan import is_reference, to_json
from teachers_aid.validation import advice


@dataclass(eq=False, slots=True)
class Row:
    """A stored row, or one that the plan creates."""

    entity: Entity
    instance: Model | None = None
    ref: str | None = None
    # What the plan sets. A link holds a Row.
    changes: dict[str, Any] = field(default_factory=dict)
    deleted: bool = False
    # The row whose generic key shows this one, and which may carry its title.
    holder: Row | None = None

    @property
    def pk(self) -> Any:
        return None if self.instance is None else self.instance.pk

    @property
    def id(self) -> Any:
        """How a plan names the row."""
        return f"${self.ref}" if self.instance is None else to_json(self.instance.pk)

    def value(self, column: str) -> Any:
        if column in self.changes:
            return self.changes[column]
        return None if self.instance is None else self.entity.stored(self.instance, column)

    def is_in(self, column: str, parent: Row) -> bool:
        held = self.value(column)
        return held is parent or (held is not None and held == parent.pk)

    @property
    def fingerprint(self) -> str:
        """Of the stored values, for a plan that need not carry them."""
        return snapshot_fingerprint(self.instance and self.entity.snapshot(self.instance))

    @property
    def label(self) -> str:
        column = self.entity.label_column
        if column is None:
            return self.holder.label if self.holder else ""
        stored = self.instance
        value = self.changes.get(column) if stored is None else self.entity.stored(stored, column)
        return self.entity.label({column: value})


def snapshot_fingerprint(snapshot: Any) -> str:
    return hashlib.sha256(json.dumps(snapshot, sort_keys=True).encode()).hexdigest()[:16]


class Projection:
    def __init__(
        self, scoped: ScopedRows, *, lock: bool = False, orphans: Collection[tuple[str, str]] = ()
    ) -> None:
        self.scoped = scoped
        self.database = scoped.catalog.database
        self.lock = lock
        self.refs: dict[str, Row] = {}
        self.edits = 0
        # For each row, the rows that the plan has pointed at it.
        self.pointed_at: dict[Row, list[Row]] = defaultdict(list)
        # Rows that left the scope only because a plan unlinked them, which its undo may reach.
        self._orphans = orphans
        self._stored: dict[tuple[type[Model], Any], Row | None] = {}
        self._in_scope: dict[tuple[Entity, Any], bool] = {}
        # Containers that hold a row by a many-to-many or a generic link.
        self._stored_groups: dict[Row, list[Row]] = defaultdict(list)
        self._planned_groups: dict[Row, list[Row]] = {}
        self._links: dict[Any, Row | None] = {}
        self._serves_others: dict[Row, bool] = {}

    def is_current(self) -> bool:
        """Whether the rows that it has read are as they were. It forgets all else that it read."""
        fresh, pks = Projection(self.scoped), defaultdict(list)
        for row in self.stored_rows():
            pks[row.entity].append(row.pk)
        for entity, wanted in pks.items():
            fresh.load_visible(entity, wanted)
        for row in self.stored_rows():
            now = fresh.stored(row.entity, row.pk)
            if now is None or fresh._as_read(now) != self._as_read(row):
                return False
        if any(fresh._in_scope.get(key, seen) != seen for key, seen in self._in_scope.items()):
            return False
        self._stored = {key: row for key, row in self._stored.items() if row}
        self._links = {key: row for key, row in self._links.items() if row and not row.instance}
        self._in_scope = {
            key: seen for key, seen in self._in_scope.items() if key in fresh._in_scope
        }
        self._serves_others = {}
        return True

    def _as_read(self, row: Row) -> Any:
        assert row.instance
        values = [getattr(row.instance, field.attname) for field in row.entity.model._meta.fields]
        return values, {(group.entity, group.pk) for group in self._stored_groups.get(row, ())}

    def table(self, entity: Entity) -> QuerySet[Any]:
        """Locked at apply, so that nobody edits or publishes between our check and our write."""
        # Unsorted, as MySQL cannot sort rows that have a large JSON value.
        rows = entity.rows(self.database).order_by()
        # No plan changes a shared list, and a lock on it would make tenants wait for each other.
        if not self.lock or entity.config.shared:
            return rows
        # Without the key lock, learners can go on adding rows that refer to these.
        no_key = connections[self.database].features.has_select_for_no_key_update
        return rows.select_for_update(no_key=no_key)

    def find(self, entity: Entity, id: Any) -> Row:
        """The row that an id or a "$ref" names, if the scope may see it."""
        if is_reference(id):
            return self._referenced(entity, id)
        pk = entity.parse_id(id)
        self.load_visible(entity, [pk])
        row = self._stored.get((entity.model, pk))
        if row is None or not self.may_name(row):
            if isinstance(id, str) and id in self.refs:
                raise Refusal(f"write a reference with its dollar sign: '${id}'.")
            raise not_found(entity).advised(advice.GONE)
        if row.deleted:
            raise Refusal(f"an earlier operation deletes that {entity.word}.").advised(advice.GONE)
        return row

    def find_many(self, entity: Entity, ids: Iterable[Any]) -> dict[Any, Row]:
        """By id, those of the stored rows that exist and that the scope may see."""
        pks = {id: entity.parse_id(id) for id in ids if id is not None}
        self.load_visible(entity, pks.values())
        rows = {id: self._stored.get((entity.model, pk)) for id, pk in pks.items()}
        return {id: row for id, row in rows.items() if row and self.is_visible(row)}

    def may_name(self, row: Row) -> bool:
        return self.is_visible(row) or self._is_own_orphan(row)

    def is_visible(self, row: Row) -> bool:
        return self.scoped.may_view(row.entity) and self._is_in_scope(row)

    def serves_other_scopes(self, row: Row) -> bool:
        """Whether, say, an option's question is also in a quiz that this scope cannot see."""
        if row not in self._serves_others:
            # Ends the walk where a tree of rows has a loop.
            self._serves_others[row] = False
            groups = self._stored_groups.get(row, ())
            outer = filter(None, self.containers(row, planned=False))
            self._serves_others[row] = not all(map(self._is_own, groups)) or any(
                self.serves_other_scopes(each) for each in outer if not each.entity.config.shared
            )
        return self._serves_others[row]

    def load_visible(self, entity: Entity, pks: Iterable[Any]) -> None:
        wanted = {pk for pk in pks if pk is not None and (entity, pk) not in self._in_scope}
        if not wanted:
            return
        self._load(entity, wanted)
        seen = wanted
        if is_limited(entity):
            ids = self.scoped.in_scope(entity).values_list("pk", flat=True)
            seen = set(in_batches(ids, "pk", wanted))
        self._in_scope.update({(entity, pk): pk in seen for pk in wanted})

    def adopt(self, entity: Entity, instances: Iterable[Model]) -> list[Row]:
        """Take in stored rows, and everything that contains them."""
        rows, new = [], []
        for instance in instances:
            row = self._stored.get((entity.model, instance.pk))
            if row is None:
                row = self._stored[entity.model, instance.pk] = Row(entity, instance)
                new.append(row)
            rows.append(row)
        if new:
            self._load_containers(entity, new)
        return rows

    def stored(self, entity: Entity, pk: Any) -> Row | None:
        """Whatever the scope: for working out effects, never for showing."""
        self._load(entity, [pk])
        return self._stored.get((entity.model, pk))

    def stored_rows(self) -> Iterator[Row]:
        """Every row that the plan has named so far, and all that contains them."""
        return filter(None, self._stored.values())

    def containers(self, row: Row, *, planned: bool) -> Iterator[Row | None]:
        """None stands for a container that is no row of its entity."""
        for column, parent in row.entity.parents.items():
            if planned and column in row.changes:
                value = row.changes[column]
            else:
                value = row.instance and row.entity.stored(row.instance, column)
            if value is not None:
                yield value if isinstance(value, Row) else self.stored(parent, value)
        groups = self._stored_groups.get(row, ())
        yield from self._planned_groups.get(row, groups) if planned else groups

    def change(self, row: Row, values: dict[str, Any]) -> None:
        self.edits += 1
        row.changes.update(values)
        for value in values.values():
            if isinstance(value, Row):
                self.pointed_at[value].append(row)
        if row.entity.generic and (item := values.get(row.entity.generic.name)):
            self._groups(item).append(row)
            if row.entity in item.entity.holders:
                item.holder = item.holder or row

    def delete(self, row: Row) -> None:
        self.edits += 1
        row.deleted = True

    def link(self, relation: Relation, row: Row, target: Row) -> Row | None:
        self.load_links(relation, [(row, target)])
        link = self._links[_link_key(relation, row, target)]
        return None if link is None or link.deleted else link

    def set_link(self, relation: Relation, row: Row, target: Row, link: Row | None) -> None:
        self._links[_link_key(relation, row, target)] = link
        for inner, column, outer in ((row, relation.near, target), (target, relation.far, row)):
            for group in inner.entity.groups:
                if group.through.model is relation.through.model and group.near == column:
                    others = [held for held in self._groups(inner) if held is not outer]
                    self._planned_groups[inner] = [*others, outer] if link else others

    def load_links(self, relation: Relation, pairs: Iterable[tuple[Row, Row]]) -> None:
        wanted = {}
        for row, target in pairs:
            key = _link_key(relation, row, target)
            if key not in self._links:
                self._links[key] = None
                if row.instance is not None and target.instance is not None:
                    wanted[row.pk, target.pk] = key
        table = self.table(relation.through)
        found = in_batches(table, relation.near, {near for near, _ in wanted})
        for link in self.adopt(relation.through, found):
            if key := wanted.get((link.value(relation.near), link.value(relation.far))):
                self._links[key] = link

    def _is_in_scope(self, row: Row) -> bool:
        self.load_visible(row.entity, [row.pk])
        return self._in_scope[row.entity, row.pk]

    def _groups(self, row: Row) -> list[Row]:
        return self._planned_groups.setdefault(row, list(self._stored_groups.get(row, ())))

    def _referenced(self, entity: Entity, reference: str) -> Row:
        row = self.refs.get(reference[1:])
        if row is not None and issubclass(row.entity.model, entity.model):
            return row
        known = [f"${ref}" for ref, other in self.refs.items() if other.entity is entity][-10:]
        way = f"Use an id, or one of: {', '.join(known)}." if known else "Create it first."
        if row is None:
            raise Refusal(f"no earlier operation creates {reference!r}. {way}").advised(advice.GONE)
        raise Refusal(f"{reference!r} is a {row.entity.word}, not a {entity.word}. {way}")

    def _is_own(self, row: Row) -> bool:
        return self._is_in_scope(row) or self._is_own_orphan(row)

    def _is_own_orphan(self, row: Row) -> bool:
        """Whether it is out of scope only as it, or what holds it, is in nothing any more."""
        if not (self._orphans and anchors(row.entity)) or self._is_in_scope(row):
            return False
        outer = [e for e in self.containers(row, planned=False) if not e or e.entity != row.entity]
        if not outer:
            return (row.entity.name, str(row.pk)) in self._orphans
        return all(each and self._is_own_orphan(each) for each in outer)

    def _load(self, entity: Entity, pks: Iterable[Any]) -> None:
        wanted = {pk for pk in pks if pk is not None and (entity.model, pk) not in self._stored}
        if wanted:
            self._stored.update(dict.fromkeys((entity.model, pk) for pk in wanted))
            self.adopt(entity, in_batches(self.table(entity), "pk", wanted))

    def _load_containers(self, entity: Entity, rows: list[Row]) -> None:
        for column, parent in entity.parents.items():
            self._load(parent, [row.value(column) for row in rows])
        by_pk = {row.pk: row for row in rows}
        for group in entity.groups:
            table = all_rows(group.through.model, self.database)
            pairs = list(in_batches(table.values_list(group.near, group.far), group.near, by_pk))
            self.load_visible(group.target, [far for _, far in pairs])
            for near, far in pairs:
                if container := self.stored(group.target, far):
                    self._stored_groups[by_pk[near]].append(container)
        for holder in entity.holders:
            assert holder.generic
            column = holder.generic.id_column
            table = self.table(holder)
            table = table.filter(**{holder.generic.type_column: entity.content_type_id()})
            links = self.adopt(holder, in_batches(table, column, by_pk))
            self.load_visible(holder, [link.pk for link in links])
            for link in links:
                item = by_pk[entity.parse_id(link.value(column))]
                self._stored_groups[item].append(link)
                if self.is_visible(link):
                    item.holder = item.holder or link


def _link_key(relation: Relation, row: Row, target: Row) -> Any:
    # The same from either side of the relation.
    return relation.through.model, frozenset({(relation.near, row), (relation.far, target)})
