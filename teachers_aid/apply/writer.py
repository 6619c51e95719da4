"""Writes checked steps through each model's own validation, save() and delete()."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import IntegrityError, OperationalError, models, transaction

from teachers_aid import conf
from teachers_aid.apply.batching import batches, can_batch, can_delete_together
from teachers_aid.apply.filling import Filler
from teachers_aid.catalog import Entity, EntityCatalog, all_rows
from teachers_aid.catalog.fields import runs_host_code
from teachers_aid.catalog.trees import tree_columns
from teachers_aid.errors import Advice, PlanError, Refusal
from teachers_aid.scope import Scope
from teachers_aid.validation import Row, Step, advice

_T = TypeVar("_T")
# Fewer rows are quicker one by one.
_FEWEST, _MOST = 8, 500


class Collision(PlanError):
    """The database refused a row whose slug or place we picked. Another apply may have taken it."""


class Writer:
    def __init__(self, catalog: EntityCatalog, scope: Scope) -> None:
        self._database = catalog.database
        self._scope = scope
        self._fillers: dict[Entity, Filler] = {}
        self._created: dict[Row, models.Model] = {}
        self._named_later: set[Row] = set()
        # The host's own code may change one row while another is saved.
        self._reread = any(
            runs_host_code(e.model) or e.config.create or e.config.update for e in catalog
        )
        self._is_checked_by_host = cache(_is_checked_by_host)

    def write(self, steps: Sequence[Step]) -> dict[Step, Any]:
        ids: dict[Step, Any] = dict.fromkeys(steps)
        by_entity = defaultdict(list)
        for step in steps:
            by_entity[step.row.entity].append(step)
            self._named_later.update(_rows_needed(step))
        kept: dict[Any, Any] = {}
        self._fillers = {e: Filler(e, own, self._database, kept) for e, own in by_entity.items()}
        plain = {
            entity
            for entity in by_entity
            if can_batch(entity, self._database) and not self._is_checked_by_host(entity.model)
        }

        def batch_of(step: Step) -> str:
            action = step.operation.action
            if action == "delete" and all(
                goes_quietly(r.entity) for r in (step.row, *(step.casualties or ()))
            ):
                return "delete"
            return "create" if step.row.entity in plain and action in ("create", "attach") else ""

        goes_quietly = cache(can_delete_together)

        with ExitStack() as stack:
            for filler in self._fillers.values():
                stack.enter_context(filler.listening())
            for together, group in groupby(steps, batch_of):
                run = list(group)
                if together == "delete" and len(run) >= _FEWEST:
                    ids.update(self._delete_together(run))
                elif together and len(run) >= _FEWEST:
                    for batch in batches(run):
                        for start in range(0, len(batch), _MOST):
                            ids.update(self._create_together(batch[start : start + _MOST]))
                else:
                    ids.update((step, _attempt(self._write, step)) for step in run)
        return ids

    def amend(self, step: Step, pk: Any, values: dict[str, Any]) -> None:
        """Save a row that this plan wrote again, with values that needed the others' ids."""

        def save(step: Step) -> None:
            instance = all_rows(step.row.entity.model, self._database).get(pk=pk)
            self._assign(step.row.entity, instance, values)
            update = replace(step.operation, action="update", id=pk, ref=None)
            self._save(replace(step, operation=update, values=values), instance)

        _attempt(save, step)

    def _create_together(self, steps: list[Step]) -> Iterator[tuple[Step, Any]]:
        instances = [_attempt(self._build, step) for step in steps]
        model: Any = steps[0].row.entity.model
        keys = [instance.pk for instance in instances]
        try:
            with transaction.atomic(using=self._database):
                all_rows(model, self._database).bulk_create(instances, _batch_size(steps))
        except Exception:
            # One by one, to name the operation that the database refuses.
            for step, instance, key in zip(steps, instances, keys, strict=True):
                instance.pk, instance._state.adding = key, True
                _attempt(self._save, step, instance)
        for step, instance in zip(steps, instances, strict=True):
            self._keep(step, instance)
            yield step, None if model._meta.auto_created else instance.pk

    def _delete_together(self, steps: list[Step]) -> Iterator[tuple[Step, Any]]:
        self._reread = True
        pks: dict[Entity, list[Any]] = {}
        for step in steps:
            # By each entity's last delete, so that options still go before their questions.
            pks[step.row.entity] = pks.pop(step.row.entity, [])
            pks[step.row.entity].append(step.row.pk)
        try:
            with transaction.atomic(using=self._database):
                for entity, own in pks.items():
                    rows = all_rows(entity.model, self._database)
                    for start in range(0, len(own), _MOST):
                        rows.filter(pk__in=own[start : start + _MOST]).delete()
        except IntegrityError:
            # A protected row needs the plan's own order.
            for step in steps:
                _attempt(self._write, step)
        return ((step, step.row.pk) for step in steps)

    def _write(self, step: Step) -> Any:
        action = step.operation.action
        if step.relation and step.row.entity.model._meta.auto_created:
            return self._change_plain_link(step)
        if action in ("create", "attach"):
            return self._create(step)
        if action != "update":
            return self._delete(step, self._instance(step.row))
        return self._update(step, (self._current if self._reread else self._instance)(step.row))

    def _create(self, step: Step) -> Any:
        instance = self._save(step, self._build(step))
        self._keep(step, instance)
        return instance.pk

    def _build(self, step: Step) -> models.Model:
        entity = step.row.entity
        instance = entity.model()
        instance._state.db = self._database
        for column, value in (step.encoded or {}).items():
            setattr(instance, column, entity.codecs[column].field.to_python(value))
        self._assign(entity, instance, step.values)
        self._fillers[entity].fill(instance, step, lambda: self._validate(instance, step))
        return instance

    def _keep(self, step: Step, instance: models.Model) -> None:
        # Keeping every instance of a large plan would cost memory, and the collector's time.
        if step.row in self._named_later:
            self._created[step.row] = instance

    def _update(self, step: Step, instance: models.Model) -> Any:
        entity = step.row.entity
        if step.values:
            self._assign(entity, instance, step.values)
            self._fillers[entity].reposition(instance, step)
            self._validate(instance, step)
            self._save(step, instance)
        return instance.pk

    def _save(self, step: Step, instance: models.Model) -> models.Model:
        entity, is_new = step.row.entity, step.operation.action != "update"
        hook = entity.config.create if is_new else entity.config.update
        if hook is None:
            # Another tenant may have taken the key this moment, and save() would write over it.
            insists = {"force_insert": (models.Model,)} if is_new and entity.has_natural_key else {}
            instance.save(using=self._database, **insists)  # type: ignore[arg-type]
            return instance
        places = (step.values.get(column) for column in reversed(entity.parents))
        parent = next((self._current(row) for row in places if isinstance(row, Row)), None)
        made = conf.load(hook, "A hook")(instance, parent, self._scope)
        saved = made if is_new and isinstance(made, entity.model) else instance
        if saved._state.adding:
            raise ValidationError(f"{hook} neither saved the row nor returned a saved one.")
        return saved

    def _current(self, row: Row) -> models.Model:
        """As the database has it now: in a tree, each new row changes its parent."""
        instance = self._instance(row)
        current: models.Model = all_rows(type(instance), self._database).get(pk=instance.pk)
        return current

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
            if column in entity.tree_parents:
                continue
            if column in entity.codecs:
                setattr(instance, column, entity.codecs[column].encode(value, instance))
            elif isinstance(value, Row):
                name = entity.columns[column].name if column in entity.columns else column
                setattr(instance, name, self._instance(value))
            else:
                setattr(instance, column, value)

    def _validate(self, instance: models.Model, step: Step) -> None:
        """The check has cleaned each field and done keys and uniqueness for the whole plan."""
        entity = step.row.entity
        if instance._state.adding and entity.config.create and tree_columns(entity.model):
            # Its rules are about a place that only the hook gives it.
            return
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


def _batch_size(steps: list[Step]) -> int:
    """MySQL takes a statement of some megabytes at most."""
    longest = max(sum(len(v) for v in s.values.values() if isinstance(v, str)) for s in steps)
    return max(1_000_000 // (longest + 1), 1)


def _attempt(work: Callable[..., _T], step: Step, *arguments: Any) -> _T:
    try:
        return work(step, *arguments)
    except Exception as error:
        # The host's clean(), save(), signals and hooks may raise anything.
        raise _failure(step, error) from error


def _failure(step: Step, error: Exception) -> PlanError:
    cause = str(error) or type(error).__name__
    said = Advice.of(cause)
    if isinstance(error, ValidationError):
        by_field = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
        cause = " ".join(
            ("" if name in ("", "__all__") else f"{name}: ") + " ".join(messages)
            for name, messages in by_field.items()
        )
        faults = {name: Refusal(" ".join(messages)) for name, messages in by_field.items()}
        whole = [faults.pop(name) for name in ("", "__all__") if name in faults]
        said = Advice.of(*whole, advice.of_fields(step.row.entity, faults))
    entity = step.row.entity
    is_picked = entity.slugs or "order" in entity.roles or tree_columns(entity.model)
    may_collide = is_picked and isinstance(error, IntegrityError | OperationalError)
    failure = (Collision if may_collide else PlanError)(f"{step.title}: {cause}")
    return failure.advised(advice.about(step.operation, advice.site_says(said)))
