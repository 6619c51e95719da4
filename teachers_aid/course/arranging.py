"""The positions that put new and moved rows in their places, and change few others."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from teachers_aid.catalog import Entity, all_rows
from teachers_aid.catalog.links import column_to
from teachers_aid.course.columns import Values
from teachers_aid.course.placing import Containers
from teachers_aid.plan import is_reference
from teachers_aid.validation import PlanBuilder, Row
from teachers_aid.validation.uniqueness import position_rule

Key = TypeVar("Key", bound=Hashable)


class Siblings:
    """The rows of one entity in the innermost of some containers that can hold them."""

    def __init__(
        self, builder: PlanBuilder, entity: Entity, around: Containers, own: Callable[[Row], Row]
    ) -> None:
        """`own` gives the Row by which the caller knows a stored row."""
        self._builder, self._entity, self._around, self._own = builder, entity, around, own
        self._column = entity.roles.get("order", "")

    def arranged(
        self, wanted: Sequence[Any], placed: Collection[Any], leaving: Collection[Any]
    ) -> dict[Any, Values]:
        """As arrange(). Empty where the host keeps no order that we can write."""
        entity = self._entity
        outer = next((each for each in reversed(self._around) if column_to(entity, each)), None)
        if outer is None or self._column not in entity.fields:
            return {}
        id = self._around[outer]
        held = [] if is_reference(id) else self._held(outer, id)
        others = {} if is_reference(id) else self._taken_by_others(outer, id, held)
        stored = {row: row.value(self._column) or 0 for row in held} | others
        unique = position_rule(entity) is not None
        positions = arrange(stored, wanted, placed, {*others, *leaving}, unique=unique)
        return {key: {self._column: at} for key, at in positions.items()}

    def _held(self, outer: Entity, id: Any) -> list[Row]:
        builder = self._builder
        pks = builder.scoped.inside(self._entity, outer, id).values_list("pk", flat=True)
        return list(
            map(self._own, builder.checker.projection.find_many(self._entity, pks).values())
        )

    def _taken_by_others(self, outer: Entity, id: Any, held: list[Row]) -> dict[Any, int]:
        """Unique positions of rows that cannot move: of another kind, or hidden by a manager."""
        rule, link = position_rule(self._entity), column_to(self._entity, outer)
        if rule is None or link not in rule.columns:
            return {}
        rows = all_rows(rule.model, self._builder.catalog.database)
        rows = rows.filter(**{f"{self._entity.columns[link].name}__pk": id})
        rows = rows.exclude(pk__in=[row.pk for row in held])
        return {(at,): at for at in rows.values_list(self._column, flat=True) if at}


def arrange(
    stored: Mapping[Key, int],
    wanted: Sequence[Key],
    placed: Collection[Key],
    leaving: Collection[Key],
    *,
    unique: bool,
) -> dict[Key, int]:
    """The new position of each row that needs one, in an order in which they can be written.

    `stored` has every sibling, with those that people added. Of the `wanted` order, only the
    rows that are `placed` are put anywhere new: a teacher's own order of the others stands.
    """
    order = [key for key in stored if key not in placed and key not in leaving]
    previous = None
    for key in wanted:
        if key in placed:
            order.insert(0 if previous is None else order.index(previous) + 1, key)
        if key in placed or key in stored:
            previous = key
    blocked = {stored[key] for key in leaving if key in stored} if unique else set()
    positions, last = {}, min([*stored.values(), 1]) - 1
    for key in order:
        # Where positions are unique they only ever rise, so no two rows have to swap.
        keeps = key in stored and stored[key] > last and (unique or key not in placed)
        last = stored[key] if keeps else last + 1
        while last in blocked:
            last += 1
        if stored.get(key) != last:
            positions[key] = last
    return dict(reversed(positions.items())) if unique else positions
