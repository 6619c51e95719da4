"""Puts a row at the end of its siblings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from django.db.models import Max, Model

from teachers_aid.catalog import Entity, all_rows
from teachers_aid.validation import Row
from teachers_aid.validation.uniqueness import sibling_columns


class Positions:
    """For one column that has the role "order", which multi-table entities may share."""

    def __init__(self, entity: Entity, database: str) -> None:
        self.column = entity.roles["order"]
        self.shared = sibling_columns(entity)
        self._rows = all_rows(entity.columns[self.column].model, database)
        self._reserved: set[tuple[Any, ...]] = set()
        self._last: dict[tuple[Any, ...], int] = {}
        self._looked_up: set[tuple[Any, ...]] = set()

    def reserve(self, rows: Iterable[Row]) -> None:
        """An operation asks for the position that each of these ends up with."""
        self._reserved.update((*self._place(row), row.value(self.column)) for row in rows)

    def next(self, row: Model, planned: Row, *, stored_siblings: bool) -> int:
        key = self._key(row)
        last = self._last.get(key, 0)
        if stored_siblings and key not in self._looked_up:
            self._looked_up.add(key)
            siblings = self._rows.filter(**dict(zip(self.shared, key, strict=True)))
            last = max(last, siblings.aggregate(last=Max(self.column))["last"] or 0)
        last += 1
        while self._reserved and (*self._place(planned), last) in self._reserved:
            last += 1
        self._last[key] = last
        return last

    def note(self, row: Model) -> None:
        """The row has a position that we did not choose."""
        key = self._key(row)
        self._last[key] = max(self._last.get(key, 0), getattr(row, self.column) or 0)

    def _place(self, row: Row) -> tuple[Any, ...]:
        """Like _key(), before a new container has its id."""
        values = map(row.value, self.shared)
        return tuple(v.pk if isinstance(v, Row) and v.instance else v for v in values)

    def _key(self, row: Model) -> tuple[Any, ...]:
        return tuple(getattr(row, column) for column in self.shared)
