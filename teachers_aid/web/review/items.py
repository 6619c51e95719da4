"""A proposal's operations as items, in the order of a course's outline."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from teachers_aid.catalog import HIERARCHY, Entity, EntityCatalog
from teachers_aid.models import ProposedOperation
from teachers_aid.plan import ChangeOperation, is_reference
from teachers_aid.proposals.review_questions import values_after
from teachers_aid.tools.citing import UNCITED
from teachers_aid.web.wording import word

# An entity's name, and a row's id as text or its "$ref".
Address = tuple[str, str]


@dataclass(eq=False)
class Item:
    """What a reviewer decides about as one, such as a question with its answers."""

    rows: list[ProposedOperation]
    operations: list[ChangeOperation]
    # None if the site's settings no longer have it.
    entity: Entity | None
    # Why it cannot be applied now.
    problems: list[str]
    parent: Item | None = field(default=None, repr=False)
    depth: int = 0

    @property
    def key(self) -> str:
        return self.rows[0].key

    @property
    def lead(self) -> ChangeOperation:
        return self.operations[0]

    @property
    def decision(self) -> str:
        return self.rows[0].decision

    @property
    def is_dropped(self) -> bool:
        return self.decision == ProposedOperation.Decision.DROPPED

    @property
    def is_removal(self) -> bool:
        """Beside such an item, "keep" would read as keeping the row."""
        return self.lead.action in ("delete", "detach")

    @property
    def word(self) -> str:
        return word(self.lead.entity)

    @property
    def is_detail(self) -> bool:
        """Too small for the table of contents."""
        return self.lead.entity in ("question", "question_option")

    @cached_property
    def title(self) -> str:
        label = self.entity.label(values_after(self.lead)) if self.entity else ""
        return label if label and not self.lead.relation else self.lead.description

    @cached_property
    def marks(self) -> list[str]:
        operations = self.operations
        codes = {flag.code for operation in operations for flag in operation.flags}
        applies = {
            "stale": bool(self.problems),
            "live": any(operation.live for operation in operations),
            "delete": any(operation.action in ("delete", "detach") for operation in operations),
            "flagged": bool(codes - {UNCITED.code}),
            "uncited": UNCITED.code in codes,
        }
        return [mark for mark, is_so in applies.items() if is_so]

    def matches(self, name: str) -> bool:
        return name == self.decision or (name in self.marks and not self.is_dropped)


def group(
    catalog: EntityCatalog,
    rows: Sequence[ProposedOperation],
    operations: Mapping[str, ChangeOperation],
    problems: Mapping[str, str],
) -> list[Item]:
    items: dict[str, Item] = {}
    # In an undo, an item's lead comes after its parts.
    for row in sorted(rows, key=lambda row: (row.key != row.item, row.position)):
        operation = operations[row.key]
        if row.item not in items:
            items[row.item] = Item([], [], catalog.entities.get(operation.entity), [])
        item = items[row.item]
        item.rows.append(row)
        item.operations.append(operation)
        item.problems += [problems[row.key]] if row.key in problems else []
    return list(items.values())


def as_outline(catalog: EntityCatalog, items: Sequence[Item]) -> list[Item]:
    """Each item after the one that holds it."""
    owners: dict[Address, Item] = {}
    for item in items:
        for operation in (each for each in item.operations if not each.relation):
            owners.setdefault(address(operation.entity, _id(operation)), item)
    inside: dict[Item | None, list[Item]] = defaultdict(list)
    for item in items:
        places = (place for each in item.operations for place in _places(catalog, each))
        held = [place for place in places if owners.get(place, item) is not item]
        if held:
            item.parent = owners[max(held, key=lambda place: _rank(owners[place]))]
        inside[item.parent].append(item)
    ordered: dict[Item, None] = {}
    # Rows that hold each other have no top, so every item gets a turn at being one.
    waiting = [(item, 0) for item in reversed([*inside[None], *items])]
    while waiting:
        item, depth = waiting.pop()
        if item not in ordered:
            item.depth, ordered[item] = depth, None
            waiting += [(inner, depth + 1) for inner in reversed(inside[item])]
    return list(ordered)


def address(entity: str, id: Any) -> Address:
    """A ref is unique without its entity."""
    return ("" if is_reference(id) else entity, str(id))


def _id(operation: ChangeOperation) -> Any:
    return f"${operation.ref}" if operation.action == "create" else operation.id


def _places(catalog: EntityCatalog, operation: ChangeOperation) -> Iterator[Address]:
    entity = catalog.entities.get(operation.entity)
    if entity is None:
        return
    if relation := entity.relations.get(operation.relation or ""):
        yield address(entity.name, operation.id)
        yield address(relation.target.name, operation.target)
        return
    values = values_after(operation)
    for column, parent in entity.parents.items():
        if values.get(column) is not None:
            yield address(parent.name, values[column])


def _rank(item: Item) -> int:
    name = item.lead.entity
    return HIERARCHY.index(name) if name in HIERARCHY else HIERARCHY.index("lesson")
