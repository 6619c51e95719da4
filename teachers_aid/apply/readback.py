"""Reads what an apply wrote: nothing may have been published, or lost on its way in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from django.db import DatabaseError
from django.db.models import Model

from teachers_aid.catalog import Entity, in_batches
from teachers_aid.errors import PlanError
from teachers_aid.plan import to_json
from teachers_aid.validation import Row, Step, advice
from teachers_aid.validation.projection import Projection

_NOTHING = "so none of the plan applied"


class Readback:
    """Made before the first write. It covers the plan's rows, and all that contains them."""

    def __init__(self, projection: Projection) -> None:
        self._database = projection.database
        self._hidden: dict[Entity, set[Any]] = defaultdict(set)
        for row in projection.stored_rows():
            if row.entity.draft and row.instance and row.entity.is_draft(row.instance):
                self._hidden[row.entity].add(row.pk)

    def read(self, ids: Mapping[Step, Any]) -> dict[Row, dict[str, Any]]:
        """The values of each written row, from the database, as a signal may have changed them."""
        written: dict[Entity, dict[Any, list[Step]]] = defaultdict(dict)
        for step, id in ids.items():
            if id is not None and not step.row.deleted:
                written[step.row.entity].setdefault(id, []).append(step)
        after = {}
        for entity, steps in written.items():
            for instance, values in self._stored(entity, steps):
                own = steps.pop(instance.pk)
                row = own[0].row
                if entity.draft and row.instance is None and not entity.is_draft(instance):
                    raise _published(entity)
                _require_kept(own, values)
                after[row] = values
            for [step, *_] in steps.values():
                raise PlanError(
                    f"{step.title}: the site's code did not keep the row, {_NOTHING}."
                ).advised(advice.about(step.operation, advice.NOT_KEPT))
        self._require_still_hidden()
        return after

    def _stored(self, entity: Entity, pks: Any) -> Iterator[tuple[Model, dict[str, Any]]]:
        try:
            for instance in in_batches(entity.rows(self._database).order_by(), "pk", pks):
                values = entity.snapshot(instance)
                for column in entity.draft:
                    values[column] = to_json(getattr(instance, column))
                yield instance, values
        except DatabaseError:
            raise
        except Exception as error:
            # The host's fields and its codecs may raise anything.
            raise PlanError(
                f"A {entity.word} was saved and cannot be read again ({error!r}), {_NOTHING}. "
                "Check the entity's 'codecs'."
            ) from error

    def _require_still_hidden(self) -> None:
        for entity, pks in self._hidden.items():
            rows = entity.rows(self._database).order_by().values_list(*entity.hidden)
            hidden = tuple(entity.hidden.values())
            if any(values != hidden for values in in_batches(rows, "pk", pks)):
                raise _published(entity)


def _require_kept(steps: list[Step], stored: Mapping[str, Any]) -> None:
    """The host may trim, sanitise or renumber a value. It may not lose one."""
    row = steps[0].row
    for step in steps:
        for column in step.proposed:
            is_lost = _is_empty(stored.get(column)) and not _is_empty(row.changes[column])
            if is_lost and column != row.entity.roles.get("order"):
                raise PlanError(
                    f"{step.title}: {column} was saved and came back empty, {_NOTHING}. If the "
                    "site keeps it in a form of its own, give the field a codec."
                ).advised(advice.about(step.operation, advice.NOT_KEPT))


def _is_empty(value: Any) -> bool:
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, list | dict) and not value)


def _published(entity: Entity) -> PlanError:
    return PlanError(
        f"The site's own code published a {entity.word} while saving, and this app never "
        f"publishes, {_NOTHING}."
    )
