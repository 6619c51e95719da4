"""A proposal's operations as items, in the order of a course's outline."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from teachers_aid.catalog import HIERARCHY, Entity, EntityCatalog, get_catalog
from teachers_aid.catalog.labels import word
from teachers_aid.course.proposed_questions import is_answer
from teachers_aid.models import ProposalEvent, ProposedOperation
from teachers_aid.plan import ChangeOperation, SecondReading, is_reference
from teachers_aid.plan.second_reading import UNCHECKED
from teachers_aid.proposals.presenter.replacements import replaced_by
from teachers_aid.proposals.review.edits import question_layout, titled_part
from teachers_aid.proposals.review.outdated import Effect, effect_of
from teachers_aid.proposals.wording import deed, named, removes
from teachers_aid.tools.citing import UNCITED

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
    # The reader may not see what its rows hold now, so its operations have no `before`.
    is_withheld: bool = False
    # This person's own while the proposal is open, but for a drop, which is everyone's.
    decision: str = ProposedOperation.Decision.OPEN
    # Whether a person has read it as it stands, and those whose names are known.
    is_read: bool = False
    readers: list[str] = field(default_factory=list)
    is_edited: bool = False
    # Its changes that this person has not seen.
    news: list[ProposalEvent] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.rows[0].key

    @property
    def lead(self) -> ChangeOperation:
        return self.operations[0]

    @property
    def is_dropped(self) -> bool:
        return self.decision == ProposedOperation.Decision.DROPPED

    @property
    def is_left_out(self) -> bool:
        """It came dropped, and no reviewer has decided on it."""
        return self.rows[0].left_out

    @property
    def second_reading(self) -> SecondReading | None:
        """Of the whole item: one that agrees says nothing of what is tucked in beside its lead."""
        readings = [each.second_reading for each in self.operations if each.second_reading]
        objection = next((reading for reading in readings if reading.objects), None)
        return objection or (self.lead.second_reading if len(self.headlines) == 1 else None)

    @property
    def verdict(self) -> str | None:
        return self.second_reading.verdict if self.second_reading else None

    @property
    def unchecked_reason(self) -> str:
        reading = self.second_reading
        is_given = reading and reading.verdict == "unchecked" and reading != UNCHECKED
        return _(reading.reason) if reading and reading.reason and is_given else ""

    @property
    def is_objected_to(self) -> bool:
        return bool(self.second_reading and self.second_reading.objects)

    @property
    def has_content(self) -> bool:
        """Whether it is a lesson or a question, rather than what holds them."""
        return self.is_detail or bool(self.entity and "body" in self.entity.roles)

    @property
    def is_removal(self) -> bool:
        """Beside such an item, "keep" would read as keeping the row."""
        return removes(self.lead)

    @property
    def effect(self) -> Effect:
        return effect_of(get_catalog(), self.operations)

    @property
    def starts_with_its_lead(self) -> bool:
        return all(row.position >= self.rows[0].position for row in self.rows)

    @property
    def word(self) -> str:
        return word(self.lead.entity)

    @property
    def name(self) -> str:
        return named(self.lead.entity, self.title)

    @property
    def is_detail(self) -> bool:
        """Too small for the table of contents."""
        return self.lead.entity in ("question", "question_option")

    @cached_property
    def title(self) -> str:
        catalog = get_catalog()
        titled = titled_part(catalog, self.operations) or self.lead
        entity = catalog.entities.get(titled.entity)
        if entity is None or titled.relation:
            return self.lead.description
        values, body = titled.values_after, entity.roles.get("body", "")
        opening = " ".join(entity.to_plain(body, str(values.get(body) or "")[:500]).split())
        return entity.label(values) or Truncator(opening).chars(60) or self.lead.description

    @cached_property
    def headlines(self) -> list[ChangeOperation]:
        """The lead, and any part that is a change in its own right, whatever the plan claims."""
        parts = (part for part in self.operations[1:] if part not in self.replaced)
        return [self.lead, *(part for part in parts if not self._goes_with(part))]

    @cached_property
    def replaced(self) -> list[ChangeOperation]:
        return replaced_by(get_catalog(), self.operations)

    @property
    def is_successor(self) -> bool:
        """A new question, in the place of one that goes."""
        return self.lead.action == "create" and bool(self.replaced)

    @property
    def deed(self) -> str:
        if self.is_successor:
            return _("Create %(thing)s as a replacement") % {"thing": self.name}
        return deed(self.lead)

    def deeds(self, test: Callable[[ChangeOperation], bool]) -> list[str]:
        """Its lesser parts are named only if no headline passes the test."""
        found = list(filter(test, self.headlines)) or list(filter(test, self.operations))
        return [self.deed if each is self.lead else deed(each) for each in found]

    def loses(self, operation: ChangeOperation) -> bool:
        """Whether this one of its operations removes something that nothing replaces."""
        return removes(operation) and operation not in self.replaced

    def _goes_with(self, part: ChangeOperation) -> bool:
        catalog, lead = get_catalog(), self.lead
        if part.relation:
            return str(lead.row_id) in (str(part.id), str(part.target))
        if layout := question_layout(catalog, lead):
            is_own = part.entity == lead.entity and str(part.id) == str(lead.row_id)
            is_placing = is_own and part.attributes.keys() == {layout.question.roles.get("order")}
            return is_placing or is_answer(layout, lead, part)
        # The other row of a lesson that is two.
        pair = (self.entity, catalog.entities.get(part.entity))
        is_pair = len(self.operations) == 2 and part.action == lead.action
        return is_pair and sum(bool(entity and entity.generic) for entity in pair) == 1

    @cached_property
    def marks(self) -> list[str]:
        operations = self.operations
        codes = {flag.code for operation in operations for flag in operation.flags}
        applies = {
            "stale": bool(self.problems),
            "live": any(operation.live for operation in operations),
            "delete": any(map(self.loses, operations)),
            "replace": bool(self.replaced),
            "flagged": bool(codes - {UNCITED.code}),
            "uncited": UNCITED.code in codes,
        }
        return [mark for mark, is_so in applies.items() if is_so]

    @cached_property
    def filters(self) -> list[str]:
        """The names of the lists that it is in."""
        if self.is_dropped:
            objection = [str(self.verdict)] if self.is_left_out and self.is_objected_to else []
            return [self.decision, *["left_out"] * self.is_left_out, *objection]
        applies = {
            str(self.verdict): bool(self.verdict),
            "changed": bool(self.news),
            "neither": not self.is_read and self.verdict != "agreed",
        }
        return [self.decision, *self.marks, *(name for name, is_so in applies.items() if is_so)]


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
            items[row.item].decision = row.decision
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
            owners.setdefault(address(operation.entity, str(operation.row_id)), item)
    inside: dict[Item | None, list[Item]] = defaultdict(list)
    for item in items:
        around = (place for each in item.operations for place in places(catalog, each))
        held = [place for place in around if owners.get(place, item) is not item]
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


def places(catalog: EntityCatalog, operation: ChangeOperation) -> Iterator[Address]:
    entity = catalog.entities.get(operation.entity)
    if entity is None:
        return
    if relation := entity.relations.get(operation.relation or ""):
        yield address(entity.name, operation.id)
        yield address(relation.target.name, operation.target)
        return
    values = operation.values_after
    for column, parent in entity.parents.items():
        if values.get(column) is not None:
            yield address(parent.name, values[column])


def _rank(item: Item) -> int:
    name = item.lead.entity
    return HIERARCHY.index(name) if name in HIERARCHY else HIERARCHY.index("lesson")
