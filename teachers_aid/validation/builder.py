"""Grows a plan out of operations that have passed their check."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from teachers_aid import markup
from teachers_aid.catalog import Entity, ScopedRows, get_catalog
from teachers_aid.conf import get_config
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, ChangePlan
from teachers_aid.scope import Scope
from teachers_aid.validation import advice
from teachers_aid.validation.assessment import Problem
from teachers_aid.validation.checker import PlanChecker, Restoration
from teachers_aid.validation.objections import copies_of, host_objections, objections_to_copies
from teachers_aid.validation.pictures import PlanPictures
from teachers_aid.validation.room import room_for


class PlanBuilder:
    """Each method changes the plan as a whole item, or raises Refusal and leaves it as it was."""

    def __init__(
        self,
        scope: Scope,
        plan: ChangePlan,
        *,
        check_permissions: bool = False,
        restoration: Restoration | None = None,
        ask_host: bool = True,
    ) -> None:
        """Without `ask_host`, the caller puts the finished plan to PLAN_VALIDATOR itself."""
        self.scope = scope
        self.plan = plan
        self.catalog = get_catalog()
        self.scoped = ScopedRows(self.catalog, scope, check_permissions=check_permissions)
        self.pictures = PlanPictures(self.scoped, plan)
        self._restoration = restoration
        self._asks_host = ask_host and bool(get_config().PLAN_VALIDATOR)
        self._checker: PlanChecker | None = None
        self._checked = 0
        # Of the operations that the checker has seen, as the host's hook is shown them.
        self._copies: list[ChangeOperation] = []
        self._refs_made: Counter[str] = Counter()

    @property
    def checker(self) -> PlanChecker:
        """The checker that has seen the plan so far."""
        if self._checker is None or self._checked != len(self.plan.operations):
            self._checker, self._copies = self._fresh_checker(), []
            self._checker.check(self.plan.operations)
            self._checked = len(self.plan.operations)
        return self._checker

    def resume(self) -> None:
        """For a chat's later turn. All is checked again only if a row that it read has changed."""
        if self._checker and not self._checker.resume():
            self._checker = None

    def new_ref(self, entity: Entity) -> str:
        refs, left_out = self.checker.projection.refs, self._left_out_refs()
        while True:
            self._refs_made[entity.name] += 1
            ref = f"{entity.name}{self._refs_made[entity.name]}"
            if ref not in refs and ref not in left_out:
                return ref

    def add(
        self, *item: ChangeOperation, make_room: bool = False, rewords: bool = False
    ) -> list[ChangeOperation]:
        """Add one item: an operation, and those after it that are part of it.

        With `make_room`, the siblings in the way of a stated position move first, each as an item.
        `rewords` is for a translation and the like, in which each option keeps its row.
        """
        if taken := self._left_out_refs() & {operation.ref for operation in item}:
            raise Refusal(f"an item that was left out has the ref {min(taken)!r}. Choose another.")
        moves = room_for(self.checker.projection, item) if make_room else []
        room = [operation for move in moves for operation in move]
        checker, self._checker = self.checker, None
        assessment = checker.check(
            [*room, *map(self._in_sites_form, item)], new=True, rewords=rewords
        )
        if not assessment.left_a_trace:
            # A new one would have to check the whole plan again.
            self._checker = checker
        _refuse_any(assessment.problems)
        checked = assessment.operations
        self._ask_host_to_add(checked)
        waiting = iter(checked)
        for each in (*moves, item):
            lead = self.plan.add(next(waiting))
            for part in islice(waiting, len(each) - 1):
                part.part_of = lead.part_of or lead.key
                self.plan.add(part)
        self._checker, self._checked = checker, len(self.plan.operations)
        return checked[len(room) :]

    def replace(self, key: str, *item: ChangeOperation) -> list[ChangeOperation]:
        """Put a new item in the place of the one that has this key."""
        operations = self.plan.operations
        start = next(index for index, operation in enumerate(operations) if operation.key == key)
        old = self.item(key)
        later = [op for op in operations[start + 1 :] if op.part_of != key]
        known = {p.operation.key for p in self._fresh_checker().check(operations).problems}
        checker = self._fresh_checker()
        checker.check(operations[:start])
        # The old item may be a translation, which its reviewer must be able to mend.
        assessment = checker.check([*map(self._in_sites_form, item)], new=True, rewords=True)
        _refuse_any(assessment.problems)
        checked = assessment.operations
        rest = checker.check(later)
        _refuse_any([problem for problem in rest.problems if problem.operation.key not in known])
        later = rest.operations
        self._ask_host([*operations[:start], *checked, *later])
        for index, operation in enumerate(checked):
            operation.key = old[index].key if index < len(old) else self.plan.reserve_key()
            operation.part_of = key if index else old[0].part_of
        operations[start:] = [*checked, *later]
        self._checker = None
        return checked

    def drop(self, key: str) -> list[ChangeOperation]:
        """Take an item out of the plan, with everything that needs it."""
        keys, refs = {key}, set[str | None]()
        for operation in self.plan.with_left_out():
            needs = self.catalog.references(operation)
            if keys & {operation.key, operation.part_of} or not refs.isdisjoint(needs):
                keys.add(operation.key)
                refs.add(operation.ref)
        dropped = [operation for operation in self.plan.operations if operation.key in keys]
        kept = [operation for operation in self.plan.operations if operation.key not in keys]
        self._ask_host(kept)
        self.plan.operations[:] = kept
        self.plan.left_out = [i for i in self.plan.left_out if i.operations[0].key not in keys]
        self._checker = None
        return dropped

    @contextmanager
    def or_as_it_was(self) -> Iterator[None]:
        """Makes several changes one: after a Refusal, the plan has none of them."""
        operations, left_out = list(self.plan.operations), self.plan.left_out
        try:
            yield
        except Refusal:
            if operations != self.plan.operations:
                self.plan.operations[:], self.plan.left_out = operations, left_out
                self._checker = None
            raise

    def item(self, key: str) -> list[ChangeOperation]:
        return [op for op in self.plan.operations if key in (op.key, op.part_of)]

    def _in_sites_form(self, operation: ChangeOperation) -> ChangeOperation:
        """A model that is asked for plain text still copies the links of its Markdown source."""
        operation = self.pictures.fitted(operation)
        entity = self.catalog.entities.get(operation.entity)
        column = entity.roles.get("body", "") if entity else ""
        body = operation.attributes.get(column)
        if not (entity and entity.markup.get(column) == "text" and isinstance(body, str)):
            return operation
        plain = {column: markup.links_to_plain(body)}
        return replace(operation, attributes=operation.attributes | plain)

    def _left_out_refs(self) -> set[str]:
        """A reviewer may keep those items, so their refs are taken."""
        return {op.ref for item in self.plan.left_out for op in item.operations if op.ref}

    def _fresh_checker(self) -> PlanChecker:
        checks = self.scoped.check_permissions
        return PlanChecker(self.scope, check_permissions=checks, restoration=self._restoration)

    def _ask_host_to_add(self, item: Sequence[ChangeOperation]) -> None:
        if self._asks_host:
            self._copies += copies_of(self.plan.operations[len(self._copies) :])
            _refuse(objections_to_copies(self.plan, self._copies + copies_of(item), self.scope))

    def _ask_host(self, operations: Sequence[ChangeOperation]) -> None:
        if self._asks_host:
            _refuse(host_objections(self.plan, operations, self.scope))


def _refuse(objections: str) -> None:
    if objections:
        raise Refusal("the site does not accept this:", quoted=objections).advised(
            advice.site_says(objections)
        )


def _refuse_any(problems: Collection[Problem]) -> None:
    for problem in problems:
        raise problem.refusal
