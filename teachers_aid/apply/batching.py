"""Which new rows can be inserted together, because no code of the host's could tell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import connections, models
from django.db.models.signals import m2m_changed, post_delete, pre_delete

from teachers_aid.catalog import Entity
from teachers_aid.catalog.fields import runs_host_code
from teachers_aid.validation import Row, Step


def can_batch(entity: Entity, database: str) -> bool:
    model: Any = entity.model
    options, key = model._meta, entity.key_field
    if runs_host_code(model) or m2m_changed.has_listeners(model) or entity.config.create:
        return False
    if model.save_base is not models.Model.save_base or model.clean is not models.Model.clean:
        return False
    if options.concrete_model._meta.parents or options.order_with_respect_to:
        return False
    # Such a link may be symmetrical, and then it is two rows.
    if options.auto_created and len(set(entity.links.values())) == 1:
        return False
    if not all(type(f).pre_save.__module__.startswith("django.") for f in options.concrete_fields):
        return False
    returns_keys = connections[database].features.can_return_rows_from_bulk_insert
    return key.has_default() or (isinstance(key, models.AutoField) and returns_keys)


def can_delete_together(entity: Entity) -> bool:
    """Whether no code of the host's could tell that from deleting its rows one by one."""
    model = entity.model
    is_heard = pre_delete.has_listeners(model) or post_delete.has_listeners(model)
    is_own = model.delete is not models.Model.delete
    return not (is_heard or is_own or entity.generic or entity.holders)


def batches(steps: Sequence[Step]) -> list[list[Step]]:
    """Each of one entity, after the rows that it names. A table's rows keep the plan's order."""
    depths: dict[Row, int] = {}
    latest: dict[Any, tuple[int, Entity]] = {}
    found: dict[tuple[int, Entity], list[Step]] = defaultdict(list)
    for step in steps:
        entity = step.row.entity
        table = entity.model._meta.concrete_model
        depth, previous = latest.get(table, (0, entity))
        depth += previous is not entity
        for value in step.values.values():
            if isinstance(value, Row):
                depth = max(depth, depths.get(value, -1) + 1)
        depths[step.row], latest[table] = depth, (depth, entity)
        found[depth, entity].append(step)
    return [found[key] for key in sorted(found, key=lambda key: key[0])]
