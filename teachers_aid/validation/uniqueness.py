"""Uniqueness for a whole plan, against the database and itself, in one query for each rule."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import F
from django.db.models.functions import Lower, Upper

from teachers_aid.catalog import Entity, all_rows, in_batches
from teachers_aid.errors import Clash
from teachers_aid.validation import advice
from teachers_aid.validation.projection import Row
from teachers_aid.validation.step import Step


@dataclass(frozen=True)
class UniqueRule:
    model: Any
    columns: tuple[str, ...]


_Claim = tuple[UniqueRule, tuple[Any, ...]]


@lru_cache(maxsize=256)
def unique_rules(entity: Entity) -> tuple[UniqueRule, ...]:
    rules = []
    table: Any = entity.model._meta.concrete_model
    for model in (table, *table._meta.get_parent_list()):
        options = model._meta
        groups: list[Any] = [
            (f.name,) for f in options.local_fields if f.unique and not f.auto_created
        ]
        groups += [*options.unique_together, *(c.fields for c in options.total_unique_constraints)]
        groups += filter(None, map(_caseless_fields, options.constraints))
        for names in groups:
            rules.append(UniqueRule(model, tuple(options.get_field(n).attname for n in names)))
    return tuple(dict.fromkeys(rules))


def _caseless_fields(constraint: Any) -> tuple[str, ...]:
    """For Lower("title") and the like, under which values that are the same clash all the more."""
    parts = [
        each.get_source_expressions()[0] if isinstance(each, Lower | Upper) else each
        for each in getattr(constraint, "expressions", ())
    ]
    names = [getattr(part, "name", "") if isinstance(part, F) else "" for part in parts]
    is_plain = all(name and "__" not in name for name in names)
    return tuple(names) if is_plain and not getattr(constraint, "condition", None) else ()


def position_rule(entity: Entity) -> UniqueRule | None:
    """The rule that keeps two siblings from sharing a position, if the host has one."""
    order = entity.roles.get("order")
    return next((rule for rule in unique_rules(entity) if order in rule.columns), None)


def sibling_columns(entity: Entity) -> list[str]:
    """The columns in which the rows that share a run of positions agree."""
    rule = position_rule(entity)
    tenant = [entity.tenant.attname] if entity.tenant else []
    columns = rule.columns if rule else list(entity.parents) or tenant
    return [column for column in columns if column != entity.roles["order"]]


class Uniqueness:
    def __init__(self, database: str) -> None:
        self._database = database
        self._taken: dict[_Claim, bool] = {}
        self._held: dict[tuple[Row, UniqueRule], _Claim | None] = {}
        self._pending: list[tuple[Step, _Claim | None, _Claim | None]] = []

    def note(self, step: Step) -> None:
        """Remember what a step gives up and what it takes, as its row stands just after it."""
        gone = [row for row, effect in (step.casualties or {}).items() if effect == "deleted"]
        for row in (step.row, *gone):
            for rule in unique_rules(row.entity):
                old = self._held.get((row, rule), _stored_claim(row, rule))
                new = self._held[row, rule] = None if row.deleted else _claim(row, rule)
                if old != new:
                    self._pending.append((step, old, new))

    def clashes(self) -> Iterator[tuple[Step, Clash]]:
        pending, self._pending = self._pending, []
        self._look_up([new for _, _, new in pending if new and new not in self._taken])
        for step, old, new in pending:
            if old:
                self._taken[old] = False
            if new and self._taken[new]:
                clash = Clash(step.row.entity.word, new[0].columns)
                yield step, clash.advised(advice.taken(step.row.entity, new[0].columns))
            elif new:
                self._taken[new] = True

    def _look_up(self, claims: list[_Claim]) -> None:
        wanted: dict[UniqueRule, set[tuple[Any, ...]]] = defaultdict(set)
        for rule, key in claims:
            self._taken[rule, key] = False
            # Nothing stored can point at a row that does not exist yet.
            if not any(isinstance(value, Row) for value in key):
                wanted[rule].add(key)
        for rule, keys in wanted.items():
            choices = [set(values) for values in zip(*keys, strict=True)]
            filters = sorted(zip(rule.columns, choices, strict=True), key=lambda f: len(f[1]))
            rows = all_rows(rule.model, self._database).order_by().values_list(*rule.columns)
            rows = rows.filter(**{f"{column}__in": values for column, values in filters[:-1]})
            for key in in_batches(rows, *filters[-1]):
                if key in keys:
                    self._taken[rule, key] = True


def _stored_claim(row: Row, rule: UniqueRule) -> _Claim | None:
    if row.instance is None:
        return None
    return _complete(rule, [getattr(row.instance, column) for column in rule.columns])


def _claim(row: Row, rule: UniqueRule) -> _Claim | None:
    return _complete(rule, [_planned_value(row, column) for column in rule.columns])


def _planned_value(row: Row, column: str) -> Any:
    """None where the value is only settled at apply."""
    field: Any = row.entity.columns[column]
    if row.instance is None and column in row.entity.slugs:
        return None
    if column in row.changes:
        value = row.changes[column]
        if isinstance(value, Row) and value.instance is not None:
            return getattr(value.instance, field.target_field.attname)
        return value
    if row.instance is not None:
        return getattr(row.instance, column)
    fixed = field.has_default() and not callable(field.default)
    return field.default if fixed and column != row.entity.roles.get("order") else None


def _complete(rule: UniqueRule, values: list[Any]) -> _Claim | None:
    # NULLs never collide, and JSON cannot be a key here: the database has the last word on it.
    if any(value is None or isinstance(value, dict | list) for value in values):
        return None
    return rule, tuple(values)
