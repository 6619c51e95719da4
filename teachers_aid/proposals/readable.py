"""A plan arranged for a person to read. The command and the admin each lay it out their way."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from teachers_aid.agent.coverage import Coverage
from teachers_aid.catalog import Entity, EntityCatalog, get_catalog
from teachers_aid.catalog.scoping import may_view
from teachers_aid.errors import TeachersAidError
from teachers_aid.models import Proposal, ProposedOperation
from teachers_aid.plan import ChangeOperation, digest_of
from teachers_aid.proposals.service import Proposals
from teachers_aid.scope import Scope


@dataclass(frozen=True)
class Value:
    """None stands for a side that there is none of: a create has no before, a delete no after."""

    name: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Option:
    text: str
    is_key: bool


@dataclass(eq=False)
class Entry:
    operation: ChangeOperation
    values: list[Value]
    # The id of the row that a create made, once it is applied.
    new_id: Any = None
    depth: int = 0
    options: list[Option] = field(default_factory=list)
    children: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class ReadablePlan:
    proposal: Proposal
    operations: list[ChangeOperation]
    entries: list[Entry]
    # Why it could not be applied to the database as it is now.
    problems: list[str]

    @classmethod
    def of(cls, proposal: Proposal, proposals: Proposals, *, recheck: bool = True) -> ReadablePlan:
        rows = list(proposal.operations.exclude(decision=ProposedOperation.Decision.DROPPED))
        operations = [row.operation for row in rows]
        ids = {row.key: row.result_id for row in rows}
        reader = proposals.scope if proposals.check_permissions else Scope.system()
        problems = _problems(proposal, proposals) if recheck else []
        return cls(proposal, operations, _arrange(operations, ids, reader), problems)

    @property
    def digest(self) -> str:
        """Of exactly what is shown, whatever has been stored since."""
        return digest_of(self.operations)

    @property
    def live(self) -> int:
        return sum(operation.live for operation in self.operations)

    @property
    def coverage(self) -> Coverage | None:
        return Coverage.from_dict(self.proposal.coverage) if self.proposal.coverage else None


def _problems(proposal: Proposal, proposals: Proposals) -> list[str]:
    if proposal.status not in (Proposal.Status.PENDING, Proposal.Status.APPROVED):
        return []
    try:
        assessment = proposals.assess(proposal)
    except TeachersAidError as error:
        return [str(error)]
    return [str(problem) for problem in (*assessment.problems, assessment.objections) if problem]


def _arrange(
    operations: Sequence[ChangeOperation], ids: Mapping[str, Any], reader: Scope
) -> list[Entry]:
    """Each operation goes under the one that creates its container, or that it is part of."""
    catalog = get_catalog()
    top: list[Entry] = []
    by_key: dict[str, Entry] = {}
    by_ref: dict[str, Entry] = {}
    for operation in operations:
        entity = catalog.entities.get(operation.entity)
        entry = Entry(operation, list(_values(operation, entity, reader)))
        entry.new_id = ids[operation.key] if operation.action == "create" else None
        holders = [by_ref[ref] for ref in _container_refs(operation, entity) if ref in by_ref]
        holder = max(holders, key=lambda each: each.depth, default=by_key.get(operation.part_of))
        if holders and holder and (option := _as_option(operation, catalog)):
            holder.options.append(option)
            continue
        entry.depth = holder.depth + 1 if holder else 0
        (holder.children if holder else top).append(entry)
        by_key[operation.key] = entry
        if operation.ref:
            by_ref[f"${operation.ref}"] = entry
    return list(_in_reading_order(top))


def _in_reading_order(top: list[Entry]) -> Iterator[Entry]:
    waiting = top[::-1]
    while waiting:
        entry = waiting.pop()
        yield entry
        waiting += entry.children[::-1]


def _container_refs(operation: ChangeOperation, entity: Entity | None) -> list[str]:
    if operation.action != "create" or entity is None:
        return []
    return [str(operation.attributes.get(column)) for column in entity.parents]


def _as_option(operation: ChangeOperation, catalog: EntityCatalog) -> Option | None:
    """A new question's option takes one line, unless there is more to say about it."""
    if operation.entity != "question_option":
        return None
    entity = catalog.entities[operation.entity]
    text, is_key = entity.roles.get("text", ""), entity.roles.get("is_correct", "")
    values = operation.attributes
    others = values.keys() - {text, is_key, *entity.parents, *entity.draft}
    if others or text not in values or operation.flags or operation.reason or operation.citations:
        return None
    return Option(_show(values[text]), bool(values.get(is_key)))


def _values(operation: ChangeOperation, entity: Entity | None, reader: Scope) -> Iterator[Value]:
    is_shown = entity and may_view(get_catalog(), reader, entity)
    before = (operation.before or {}) if is_shown else {}
    if operation.action == "delete":
        yield from (Value(name, _show(old), None) for name, old in before.items() if old)
    for name, new in operation.attributes.items():
        if operation.action == "update":
            yield Value(name, _show(before[name]) if name in before else None, _show(new))
        elif not _is_described(operation, entity, name):
            yield Value(name, None, _show(new))


def _is_described(operation: ChangeOperation, entity: Entity | None, name: str) -> bool:
    value = operation.attributes[name]
    if value in ("", None):
        return True
    if entity is None or operation.action != "create":
        return False
    if name == entity.label_column:
        return bool(entity.label(operation.attributes) == value)
    return [name] == [column for column in entity.parents if operation.attributes.get(column)]


def _show(value: Any) -> str:
    if value in ("", None):
        return "(empty)"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
