"""Writes checked steps through each model's own validation, save() and delete()."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from teachers_aid.apply.filling import Filler
from teachers_aid.catalog import Entity, EntityCatalog, all_rows
from teachers_aid.catalog.entity import runs_host_code
from teachers_aid.errors import PlanError
from teachers_aid.validation import Row, Step


class Writer:
    def __init__(self, catalog: EntityCatalog) -> None:
        self._database = catalog.database
        self._fillers: dict[Entity, Filler] = {}
        self._created: dict[Row, models.Model] = {}
        self._named_later: set[Row] = set()
        # The host's own code may change one row while another is saved.
        self._reread = any(runs_host_code(entity.model) for entity in catalog)
        self._is_checked_by_host = cache(_is_checked_by_host)

    def write(self, steps: Sequence[Step]) -> dict[Step, Any]:
        ids = {}
        by_entity = defaultdict(list)
        for step in steps:
            by_entity[step.row.entity].append(step)
            self._named_later.update(_rows_needed(step))
        kept: dict[Any, Any] = {}
        self._fillers = {e: Filler(e, own, self._database, kept) for e, own in by_entity.items()}
        with ExitStack() as stack:
            for filler in self._fillers.values():
                stack.enter_context(filler.listening())
            for step in steps:
                try:
                    ids[step] = self._write(step)
                except Exception as error:
                    # The host's clean(), save() and signals may raise anything.
                    raise _failure(step, error) from error
        return ids

    def _write(self, step: Step) -> Any:
        action = step.operation.action
        if step.relation and step.row.entity.model._meta.auto_created:
            return self._change_plain_link(step)
        if action in ("create", "attach"):
            return self._create(step)
        instance = self._instance(step.row)
        if action != "update":
            return self._delete(step, instance)
        if self._reread:
            instance = all_rows(type(instance), self._database).get(pk=instance.pk)
        return self._update(step, instance)

    def _create(self, step: Step) -> Any:
        entity = step.row.entity
        instance = entity.model()
        instance._state.db = self._database
        self._assign(entity, instance, step.values)
        self._fillers[entity].fill(instance, step, lambda: self._validate(instance, step))
        instance.save(using=self._database)
        if step.row in self._named_later:
            # Keeping every instance of a large plan would cost memory, and the collector's time.
            self._created[step.row] = instance
        return instance.pk

    def _update(self, step: Step, instance: models.Model) -> Any:
        entity = step.row.entity
        if step.values:
            self._assign(entity, instance, step.values)
            self._fillers[entity].reposition(instance, step)
            self._validate(instance, step)
            instance.save(using=self._database)
        return instance.pk

    def _delete(self, step: Step, instance: models.Model) -> Any:
        # A later update must not save again a link that this delete clears.
        self._reread = True
        for row, effect in (step.casualties or {}).items():
            # Django follows a generic key in one direction at most.
            if effect == "deleted" and (row.entity.generic or row.entity.holders):
                for each in all_rows(row.entity.model, self._database).filter(pk=row.pk):
                    each.delete()
        # A GenericRelation may have taken the row along with its item.
        for each in all_rows(type(instance), self._database).filter(pk=instance.pk):
            each.delete()
        return instance.pk

    def _change_plain_link(self, step: Step) -> None:
        assert step.relation
        assert step.ends
        row, target = map(self._instance, step.ends)
        # Through the manager, which sends m2m_changed.
        manager = getattr(row, step.relation.accessor)
        if step.operation.action == "attach":
            manager.add(target)
        else:
            manager.remove(target)
            # A tenant manager that has no current tenant makes remove() find nothing.
            all_rows(step.row.entity.model, self._database).filter(pk=step.row.pk).delete()

    def _instance(self, row: Row) -> models.Model:
        return self._created[row] if row.instance is None else row.instance

    def _assign(self, entity: Entity, instance: models.Model, values: dict[str, Any]) -> None:
        for column, value in values.items():
            if isinstance(value, Row):
                name = entity.columns[column].name if column in entity.columns else column
                setattr(instance, name, self._instance(value))
            else:
                setattr(instance, column, value)

    def _validate(self, instance: models.Model, step: Step) -> None:
        """The check has cleaned each field and done keys and uniqueness for the whole plan."""
        entity = step.row.entity
        if not self._is_checked_by_host(entity.model):
            instance.clean()
            return
        exclude = {
            field.name
            for column, field in entity.columns.items()
            if column not in step.values and (instance._state.adding or not field.is_relation)
        }
        instance.full_clean(exclude={*exclude, *entity.slugs}, validate_constraints=False)


def _rows_needed(step: Step) -> list[Row]:
    rows = [value for value in step.values.values() if isinstance(value, Row)]
    return [*rows, step.row] if step.operation.action == "update" else rows


def _is_checked_by_host(model: Any) -> bool:
    """Whether full_clean() would find more than our check and clean() together."""
    methods = ("full_clean", "clean_fields", "validate_unique")
    return any(getattr(model, name) is not getattr(models.Model, name) for name in methods) or any(
        field.unique_for_date or field.unique_for_month or field.unique_for_year
        for field in model._meta.concrete_fields
    )


def _failure(step: Step, error: Exception) -> PlanError:
    cause = str(error) or type(error).__name__
    if isinstance(error, ValidationError):
        by_field = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
        cause = " ".join(
            ("" if name in ("", "__all__") else f"{name}: ") + " ".join(messages)
            for name, messages in by_field.items()
        )
    operation = step.operation
    return PlanError(f"Operation {step.number} ({operation.action} {operation.entity}): {cause}")
