"""A model's checks and its conditional or computed unique rules: what apply would hear."""

from __future__ import annotations

import copy
import uuid
from functools import lru_cache
from typing import Any

from django.core.exceptions import FieldError, ValidationError
from django.db import models
from django.db.models import Case, F, Q, Value, When
from django.db.models.sql import Query

from teachers_aid.catalog import Entity, all_rows
from teachers_aid.errors import Clash, Refusal
from teachers_aid.validation import advice
from teachers_aid.validation.projection import Row
from teachers_aid.validation.step import Step


class Constraints:
    """Each answer costs a query, so steps are only noted until a new one has to be checked."""

    def __init__(self, database: str) -> None:
        self._database = database
        self._unread: dict[Row, None] = {}
        # By a rule's name: what each of the plan's rows holds, and who holds what.
        self._held: dict[tuple[str, Row], Any] = {}
        self._holders: dict[tuple[str, Any], Row] = {}
        # The stored rows whose values in the database no longer count.
        self._altered: set[tuple[Any, Any]] = set()

    def note(self, step: Step) -> None:
        for row in (step.row, *(step.casualties or ())):
            for model, constraint in _constraints(row.entity):
                if isinstance(constraint, models.UniqueConstraint):
                    self._unread[row] = None
                    self._altered.add((model, row.pk))

    def require(self, row: Row) -> None:
        """Of the step that was noted last."""
        for column in () if row.deleted else row.entity.codecs.keys() & row.changes.keys():
            try:
                row.entity.codecs[column].encode(row.changes[column], row.instance)
            except ValidationError as error:
                raise Refusal(f"{column}: {' '.join(error.messages)}") from None
        if row.deleted or not _constraints(row.entity):
            return
        self._unread.pop(row, None)
        for other in self._unread:
            for _, constraint in _constraints(other.entity):
                if isinstance(constraint, models.UniqueConstraint):
                    self._hold(other, constraint, self._values(other, constraint))
        self._unread.clear()
        for model, constraint in _constraints(row.entity):
            if isinstance(constraint, models.UniqueConstraint):
                self._require_unique(row, model, constraint)
                continue
            instance, unsettled = _as_planned(row)
            try:
                constraint.validate(model, instance, exclude=unsettled, using=self._database)
            except ValidationError as error:
                raise Refusal(" ".join(error.messages)).advised(
                    advice.breaks_rule(row.entity, constraint)
                ) from None

    def _require_unique(self, row: Row, model: Any, rule: Any) -> None:
        values = self._values(row, rule)
        if self._hold(row, rule, values) or (values and self._is_stored(model, rule, values)):
            names = _compared(rule)
            raise Clash(row.entity.word, names).advised(advice.taken(row.entity, names))

    def _hold(self, row: Row, rule: Any, values: dict[str, Any] | None) -> bool:
        """Whether another row of the plan held these values."""
        old = rule.name, self._held.pop((rule.name, row), None)
        if self._holders.get(old) is row:
            del self._holders[old]
        if values is None:
            return False
        # The stand-in keys of two new rows may be the same.
        links = (row.changes.get(row.entity.column_names.get(n, n)) for n in _compared(rule))
        new = tuple(link for link in links if isinstance(link, Row) and link.instance is None)
        claim = self._held[rule.name, row] = repr(values), new
        taken = (rule.name, claim) in self._holders
        self._holders[rule.name, claim] = row
        return taken

    def _values(self, row: Row, rule: Any) -> dict[str, Any] | None:
        """What the database would index, or None where the rule does not bind the row yet."""
        if row.deleted:
            return None
        instance, unsettled = _as_planned(row)
        # A query with no table, as in Django's own validation of constraints.
        query: Any = Query(None)
        for column, field in row.entity.columns.items():
            if not (field.name in unsettled or field.generated):
                value = getattr(instance, column, None)
                known = value if hasattr(value, "resolve_expression") else Value(value, field)
                for name in {field.name, column}:
                    query.add_annotation(known, name, select=False)
        parts = _parts(rule)
        binds = Case(When(rule.condition, then=1)) if rule.condition else Value(1)
        try:
            for name, part in (parts | {"rule_binds": binds}).items():
                query.add_annotation(part, name)
        except FieldError:
            # It reads a column that is only settled at apply.
            return None
        *values, bound = next(query.get_compiler(using=self._database).results_iter())
        if not bound or None in values:
            return None
        return dict(zip(parts, values, strict=True))

    def _is_stored(self, model: Any, rule: Any, values: dict[str, Any]) -> bool:
        rows = all_rows(model, self._database).filter(rule.condition or Q())
        same = rows.alias(**_parts(rule)).filter(**values).values_list("pk", flat=True)
        return any((model, pk) not in self._altered for pk in same)


@lru_cache(maxsize=256)
def _constraints(entity: Entity) -> list[tuple[Any, Any]]:
    table: Any = entity.model._meta.concrete_model
    return [
        (model, constraint)
        for model in (table, *table._meta.get_parent_list())
        for constraint in model._meta.constraints
        if isinstance(constraint, models.CheckConstraint | models.UniqueConstraint)
        and constraint not in model._meta.total_unique_constraints
    ]


def _as_planned(row: Row) -> tuple[models.Model, set[str]]:
    """The row as the plan leaves it, and the names of the fields that apply has yet to settle."""
    entity = row.entity
    instance = copy.copy(row.instance) if row.instance else entity.model()
    unsettled = set() if row.instance else (entity.supplied - set(row.changes)) | {*entity.slugs}
    for column, value in row.changes.items():
        if column in entity.columns:
            field = entity.columns[column]
            setattr(instance, column, _key(field, value) if isinstance(value, Row) else value)
    return instance, {entity.columns[column].name for column in unsettled}


def _parts(rule: Any) -> dict[str, Any]:
    # Without the ordering or the operator class that an index may add.
    plain = (e if isinstance(e, F) else e.get_expression_for_validation() for e in rule.expressions)
    return {f"rule_part{n}": part for n, part in enumerate((*map(F, rule.fields), *plain))}


def _compared(constraint: Any) -> list[str]:
    parts = models.Func(*constraint.expressions).flatten()
    return [
        *constraint.fields,
        *(vars(part)["name"] for part in parts if isinstance(part, models.F)),
    ]


def _key(field: Any, row: Row) -> Any:
    if row.instance is not None:
        return getattr(row.instance, field.target_field.attname)
    # A key that no stored row has, and that is the same each time for one new row.
    stand_in = uuid.uuid5(uuid.NAMESPACE_OID, str(row.ref))
    number = -(stand_in.int % 30_000) - 1
    return number if row.entity.parse_id(str(stand_in)) is None else stand_in
