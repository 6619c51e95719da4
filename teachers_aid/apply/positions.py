"""Puts a row at the end of its siblings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from django.db.models import Max, Model

from teachers_aid.catalog import Entity, all_rows
from teachers_aid.validation.uniqueness import position_rule


class Positions:
    """For one column that has the role "order", which multi-table entities may share."""

    def __init__(self, entity: Entity, database: str) -> None:
        self.column = entity.roles["order"]
        rule = position_rule(entity)
        tenant = [entity.tenant.attname] if entity.tenant else []
        columns = rule.columns if rule else list(entity.parents) or tenant
        # The columns in which siblings agree.
        self.shared = [column for column in columns if column != self.column]
        self._rows = all_rows(entity.columns[self.column].model, database)
        self._is_unique = rule is not None
        self._reserved: set[Any] = set()
        self._last: dict[tuple[Any, ...], int] = {}
        self._looked_up: set[tuple[Any, ...]] = set()

    def reserve(self, stated: Iterable[Any]) -> None:
        """A later operation asks for one of these."""
        self._reserved.update(stated if self._is_unique else ())

    def next(self, row: Model, *, stored_siblings: bool) -> int:
        key = self._key(row)
        last = self._last.get(key, 0)
        if stored_siblings and key not in self._looked_up:
            self._looked_up.add(key)
            siblings = self._rows.filter(**dict(zip(self.shared, key, strict=True)))
            last = max(last, siblings.aggregate(last=Max(self.column))["last"] or 0)
        last += 1
        while last in self._reserved:
            last += 1
        self._last[key] = last
        return last

    def note(self, row: Model) -> None:
        """The row has a position that we did not choose."""
        key = self._key(row)
        self._last[key] = max(self._last.get(key, 0), getattr(row, self.column) or 0)

    def _key(self, row: Model) -> tuple[Any, ...]:
        return tuple(getattr(row, column) for column in self.shared)
