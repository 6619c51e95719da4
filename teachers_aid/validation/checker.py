"""Checks operations in order, each against the database as the earlier ones would leave it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from teachers_aid import conf
from teachers_aid.catalog import Entity, Relation, ScopedRows, get_catalog
from teachers_aid.catalog.conventions import is_outside
from teachers_aid.catalog.links import named_rows
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, is_reference
from teachers_aid.scope import Scope
from teachers_aid.validation import advice
from teachers_aid.validation.assessment import Assessment, Problem
from teachers_aid.validation.attributes import AttributeReader
from teachers_aid.validation.constraints import Constraints
from teachers_aid.validation.deletion import Deletions
from teachers_aid.validation.dependants import Dependants
from teachers_aid.validation.liveness import Liveness
from teachers_aid.validation.meaning import changed_meanings
from teachers_aid.validation.projection import Projection, Row
from teachers_aid.validation.staleness import (
    answered_since,
    doubled_since,
    require_as_shown,
    unchanged_values,
)
from teachers_aid.validation.step import Step
from teachers_aid.validation.uniqueness import Uniqueness

_REF = re.compile(r"[\w.:-]{1,64}")


@dataclass(frozen=True)
class Restoration:
    """What an undo may put back as it was. It comes from our tables, never from JSON."""

    # The host's own earlier values, by the key of the operation that restores them.
    values: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # (entity, id) of the rows that the undone plan touched.
    rows: Collection[tuple[str, str]] = ()
    # For a row that comes back, by the same keys: the columns that no plan may name.
    hidden: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # The id of the undone plan's ledger row.
    undone: Any = None


class PlanChecker:
    """Each call of check() goes on from the operations of the calls before it."""

    def __init__(
        self,
        scope: Scope,
        *,
        check_permissions: bool = False,
        lock: bool = False,
        restoration: Restoration | None = None,
    ) -> None:
        self.catalog = get_catalog()
        self._restoration = restoration or Restoration()
        scoped = ScopedRows(self.catalog, scope, check_permissions=check_permissions)
        self.projection = Projection(scoped, lock=lock, orphans=self._restoration.rows)
        self._is_undo = restoration is not None
        self._begin_reading()
        self._uniqueness = Uniqueness(self.catalog.database)
        self._constraints = Constraints(self.catalog.database)
        self._count = 0

    def resume(self) -> bool:
        """After a pause in which the database may have changed: whether it can still go on."""
        self._begin_reading()
        return self.projection.is_current()

    def _begin_reading(self) -> None:
        self.dependants = Dependants(self.projection)
        self._attributes = AttributeReader(self.projection)
        # An undo names each row that it takes back, and must not take an item that was there.
        self._deletions = Deletions(self.projection, self.dependants, takes_items=not self._is_undo)
        self._was_live = Liveness(self.projection, planned=False)

    def check(
        self, operations: Sequence[ChangeOperation], *, new: bool = False, rewords: bool = False
    ) -> Assessment:
        """`new` is for what a model or a reviewer has just written. It adds the checks of meaning,
        and those that cost a query a row. `rewords` vouches that new words mean the same.
        """
        steps, problems, edits = [], [], self.projection.edits
        self._load(operations)
        for operation in operations:
            self._count += 1
            try:
                steps.append(self._step(operation, new))
            except Refusal as refusal:
                problems.append(Problem(self._count, operation, refusal))
        refused: list[tuple[Step, Refusal]] = [
            *self._uniqueness.clashes(),
            *answered_since(self.dependants, steps),
            *doubled_since(self.projection, steps),
            *(changed_meanings(self.dependants, steps, rewords=rewords) if new else ()),
        ]
        problems += (Problem(step.number, step.operation, cause) for step, cause in refused)
        will_be_live = Liveness(self.projection, planned=True)
        for step in steps:
            rows = _rows_that_show(step)
            step.live = any(self._was_live.of(row) or will_be_live.of(row) for row in rows)
        problems.sort(key=lambda problem: problem.number)
        trace = self.projection.edits != edits
        return Assessment(steps, problems, self.dependants, left_a_trace=trace)

    def _step(self, operation: ChangeOperation, new: bool) -> Step:
        entity = self.catalog.get(operation.entity)
        if entity.config.shared:
            raise Refusal(f"{entity.word} is a shared list. Refer to its rows; do not change them.")
        match operation.action:
            case "create":
                step = self._create(entity, operation)
            case "update":
                step = self._update(entity, operation)
            case "delete":
                step = self._delete(self._stored(entity, operation), operation)
            case "attach" | "detach":
                step = self._link(entity, operation)
            case other:
                raise Refusal(f"there is no action {other!r}.")
        self._require_own_containers(step)
        step.number = self._count
        self._constraints.note(step)
        if new:
            self._constraints.require(step.row)
        self._uniqueness.note(step)
        return step

    def _create(self, entity: Entity, operation: ChangeOperation) -> Step:
        ref = operation.ref
        if ref is not None and not _REF.fullmatch(ref):
            raise Refusal("a ref is a short name of letters and digits, such as 'c1'.")
        if ref in self.projection.refs:
            raise Refusal(f"an earlier operation has the ref {ref!r}. Choose another.")
        trusted = self._restoration.values.get(operation.key, {})
        proposed = self._attributes.for_create(entity, operation.attributes, trusted)
        step = self._new_row(entity, operation, proposed)
        if ref is not None:
            step.row.ref = ref
            self.projection.refs[ref] = step.row
        return step

    def _new_row(self, entity: Entity, operation: ChangeOperation, values: dict[str, Any]) -> Step:
        step = Step(operation, Row(entity), values, self._attributes.supplied(entity, values))
        if operation.key in self._restoration.hidden:
            hidden = self._restoration.hidden[operation.key]
            step.encoded = {c: hidden[c] for c in entity.codecs.keys() & hidden.keys()}
            step.values |= self._hidden_values(entity, operation)
        self.projection.change(step.row, step.values)
        return step

    def _hidden_values(self, entity: Entity, operation: ChangeOperation) -> dict[str, Any]:
        """What a deleted row had, less its being published."""
        hidden = self._restoration.hidden.get(operation.key, {})
        columns = entity.columns.keys() - entity.draft - entity.codecs.keys()
        fields = {column: entity.columns[column] for column in hidden if column in columns}
        values = {column: field.to_python(hidden[column]) for column, field in fields.items()}
        # Given the id of a stored row, save() would write over it.
        if self.projection.stored(entity, values.get(entity.model._meta.pk.attname)):
            raise Refusal(f"another {entity.word} has its id by now.")
        return values

    def _update(self, entity: Entity, operation: ChangeOperation) -> Step:
        row = self._changeable(entity, operation.id)
        before = unchanged_values(operation, row)
        trusted = {**(before or {}), **self._restoration.values.get(operation.key, {})}
        proposed = self._attributes.for_update(entity, operation.attributes, trusted)
        values = dict(proposed)
        for column in entity.parents:
            parent = proposed.get(column)
            if self._is_within(parent, row):
                raise Refusal(f"{column}: a {entity.word} cannot be put inside itself.")
            if parent and "order" in entity.roles and not row.is_in(column, parent):
                # Its position among its new siblings is settled at apply.
                values.setdefault(entity.roles["order"], None)
        self.projection.change(row, values)
        return Step(operation, row, proposed, values, before)

    def _delete(self, row: Row, operation: ChangeOperation) -> Step:
        before = unchanged_values(operation, row)
        # An undo's count is that of the apply, from our own tables.
        older = operation.learner_records if self._is_undo else 0
        casualties = self._deletions.casualties(row, older)
        if operation.before is not None and operation.action == "delete":
            require_as_shown(operation, casualties)
        for other in (row, *(gone for gone, effect in casualties.items() if effect == "deleted")):
            self.projection.delete(other)
        return Step(operation, row, {}, {}, before, casualties)

    def _link(self, entity: Entity, operation: ChangeOperation) -> Step:
        relation = _relation(entity, operation)
        row = self.projection.find(entity, operation.id)
        target = self.projection.find(relation.target, operation.target)
        link = self.projection.link(relation, row, target)
        pair = f"that {relation.target.word} is %s attached to this {entity.word}."
        if operation.action == "attach":
            if link is not None:
                raise Refusal(pair % "already").advised(advice.LINK_CHANGED)
            step = self._attach(relation, operation, row, target)
        elif link is None:
            raise Refusal(pair % "not").advised(advice.LINK_CHANGED)
        elif link.instance is None:
            raise Refusal("an earlier operation attaches them. Drop that one instead.")
        else:
            step = self._delete(link, operation)
        step.relation, step.ends = relation, (row, target)
        self.projection.set_link(relation, row, target, None if link else step.row)
        return step

    def _attach(self, relation: Relation, op: ChangeOperation, row: Row, target: Row) -> Step:
        through, ends = relation.through, {relation.near: row.id, relation.far: target.id}
        if any(through.column_names.get(name) in ends for name in op.attributes):
            raise Refusal("give the two rows as id and target, not among the attributes.")
        trusted = self._restoration.values.get(op.key, {})
        values = self._attributes.for_create(through, op.attributes | ends, trusted)
        step = self._new_row(through, op, values)
        step.proposed = {column: value for column, value in values.items() if column not in ends}
        return step

    def _stored(self, entity: Entity, operation: ChangeOperation) -> Row:
        if is_reference(operation.id):
            raise Refusal("only a stored row can be deleted. Drop the operation that creates it.")
        return self._changeable(entity, operation.id)

    def _changeable(self, entity: Entity, id: Any) -> Row:
        row = self.projection.find(entity, id)
        self._require_own(row)
        return row

    def _require_own_containers(self, step: Step) -> None:
        """What goes into a row, or out of it, changes that row for everyone who uses it."""
        if step.ends:
            pairs = (step.ends, step.ends[::-1])
            outer = [one for one, other in pairs if one.entity in other.entity.containers]
        else:
            outer = [step.values[c] for c in step.row.entity.parents if step.values.get(c)]
        for row in outer:
            if isinstance(row, Row):
                self._require_own(row)

    def _require_own(self, row: Row) -> None:
        if row.instance is not None and self.projection.serves_other_scopes(row):
            word = row.entity.word
            raise Refusal(f"this {word} is also used outside your scope. Make a new one.").advised(
                advice.SHARED
            )

    def _is_within(self, inner: Any, outer: Row) -> bool:
        seen, waiting = set(), [inner]
        while waiting and outer not in seen:
            row = waiting.pop()
            if isinstance(row, Row) and row not in seen:
                seen.add(row)
                waiting += self.projection.containers(row, planned=True)
        return outer in seen

    def _load(self, operations: Sequence[ChangeOperation]) -> None:
        """Fetch in bulk what the operations name. What is wrong with one is found in its turn."""
        wanted: dict[Entity, set[Any]] = defaultdict(set)
        for operation in operations:
            if entity := self.catalog.entities.get(operation.entity):
                for target, id in named_rows(entity, operation):
                    if id is not None and not is_reference(id):
                        wanted[target].add(target.parse_id(id))
        for entity, ids in wanted.items():
            self.projection.load_visible(entity, ids)
        doomed, pairs = [], defaultdict(list)
        for operation in operations:
            if operation.action in ("create", "update") or is_reference(operation.id):
                continue
            with suppress(Refusal):
                entity = self.catalog.get(operation.entity)
                row = self.projection.find(entity, operation.id)
                if operation.action == "delete":
                    doomed.append(row)
                elif not is_reference(operation.target):
                    relation = _relation(entity, operation)
                    other = self.projection.find(relation.target, operation.target)
                    pairs[relation].append((row, other))
        for relation, ends in pairs.items():
            self.projection.load_links(relation, ends)
        self.dependants.load_inside(doomed)


def _relation(entity: Entity, operation: ChangeOperation) -> Relation:
    if operation.relation not in entity.relations:
        way = conf.suggest(str(operation.relation), entity.relations)
        raise Refusal(
            f"{entity.word} has no relation {operation.relation!r} that may change. {way}"
        )
    return entity.relations[operation.relation]


def _rows_that_show(step: Step) -> Sequence[Row]:
    if step.ends is None:
        return (step.row, *step.casualties) if step.casualties else (step.row,)
    row, target = step.ends
    outer = is_outside(target.entity, row.entity) or target.entity in row.entity.containers
    return step.ends if outer else (row,)
