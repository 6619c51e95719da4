"""The operations that put back what a delete took."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.errors import Refusal
from teachers_aid.models import DeletedRow
from teachers_aid.plan import ChangeOperation


class Recreator:
    """A row comes back under its own id, so that whatever named it names it again."""

    def __init__(self, deleted: Sequence[DeletedRow]) -> None:
        self._catalog = get_catalog()
        # By the key of the delete. The row that it named comes first.
        self.taken: dict[str, list[DeletedRow]] = defaultdict(list)
        for row in deleted:
            self.taken[row.key].append(row)
        self._links = {
            relation.through.name: (entity, relation)
            for entity in self._catalog
            for relation in entity.relations.values()
        }
        # The "$ref" of each row that is back so far, by its entity and id.
        self._refs: dict[tuple[str, str], str] = {}

    def keyed(self) -> Iterator[tuple[str, DeletedRow]]:
        """Each row with the key of the operation that restores it."""
        for rows in self.taken.values():
            yield from ((self._key(row), row) for row in rows)

    def rows(self) -> Iterator[tuple[str, str]]:
        """The entity and id of each row that was taken, or that was linked to one."""
        for _, row in self.keyed():
            yield row.entity, str(row.row_id)
            if row.entity in self._links:
                yield from _pointers(self._links[row.entity][1].through, row.values).values()

    def operations(self, key: str) -> list[ChangeOperation]:
        """Raises Refusal where the delete cannot be undone."""
        rows = self.taken.get(key)
        if not rows:
            raise Refusal("what it took was not kept.")
        if not all(
            row.entity in self._catalog.entities or row.entity in self._links for row in rows
        ):
            raise Refusal("it took rows that are no longer in the settings.")
        created = self._in_order(
            [r for r in rows if not (r.is_unlinked or r.entity in self._links)]
        )
        for row in created:
            self._require_files(row)
        operations = [self._create(row) for row in created]
        operations += [self._attach(row) for row in rows if row.entity in self._links]
        return operations + [self._relink(row) for row in rows if row.is_unlinked]

    def name(self, entity: Entity, id: Any) -> Any:
        """How the undo must name a row: by a "$ref", if it has brought it back."""
        return self._refs.get((entity.name, str(id)), id)

    def renamed(self, entity: Entity, values: dict[str, Any]) -> dict[str, Any]:
        named = {c: self._refs.get(at, values[c]) for c, at in _pointers(entity, values).items()}
        return values | named

    def _key(self, row: DeletedRow) -> str:
        return row.key if row is self.taken[row.key][0] else f"back-{row.pk}"

    def _create(self, row: DeletedRow) -> ChangeOperation:
        entity = self._catalog.entities[row.entity]
        values = self.renamed(entity, row.values)
        self._refs[row.entity, str(row.row_id)] = ref = f"$back{row.pk}"
        return ChangeOperation.create(entity.name, values, ref, key=self._key(row))

    def _attach(self, row: DeletedRow) -> ChangeOperation:
        entity, relation = self._links[row.entity]
        values = self.renamed(relation.through, row.values)
        id, target = values.pop(relation.near), values.pop(relation.far)
        key = self._key(row)
        return ChangeOperation.attach(entity.name, id, relation.name, target, values, key=key)

    def _relink(self, row: DeletedRow) -> ChangeOperation:
        entity = self._catalog.entities[row.entity]
        values = {c: v for c, v in self.renamed(entity, row.values).items() if v != row.values[c]}
        if not values:
            raise Refusal(
                f"it cleared a link of {entity.word} {row.row_id} that is not ours to set."
            )
        id, before = self.name(entity, row.row_id), dict.fromkeys(values)
        return ChangeOperation.update(entity.name, id, values, key=self._key(row), before=before)

    def _in_order(self, rows: list[DeletedRow]) -> list[DeletedRow]:
        """Each after the rows that it points at."""
        known = {(row.entity, str(row.row_id)): row for row in rows}
        sorter: TopologicalSorter[DeletedRow] = TopologicalSorter()
        for row in rows:
            pointers = _pointers(self._catalog.entities[row.entity], row.values).values()
            sorter.add(row, *(known[at] for at in pointers if at in known))
        try:
            return list(sorter.static_order())
        except CycleError:
            raise Refusal("the rows that it took pointed at each other.") from None

    def _require_files(self, row: DeletedRow) -> None:
        entity = self._catalog.entities[row.entity]
        for column in entity.files:
            field: Any = entity.columns[column]
            if (name := row.hidden.get(column)) and not field.storage.exists(name):
                raise Refusal(f"the file of {entity.word} {row.row_id} is gone.")


def _pointers(entity: Entity, values: dict[str, Any]) -> dict[str, tuple[str, str]]:
    """By column, the entity and id of each row that these values point at."""
    found = {c: (target.name, str(values[c])) for c, target in entity.links.items() if c in values}
    if entity.generic and (item := values.get(entity.generic.name)):
        name, _, id = str(item).partition(":")
        found[entity.generic.name] = (name, id)
    return found
