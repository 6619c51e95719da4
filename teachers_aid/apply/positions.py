"""Puts a row at the end of its siblings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from django.db import connections
from django.db.models import Model
from django.db.models.expressions import RawSQL

from teachers_aid.catalog import Entity, all_rows
from teachers_aid.validation import Row
from teachers_aid.validation.uniqueness import sibling_columns


class Positions:
    """For one column that has the role "order", which multi-table entities may share."""

    def __init__(self, entity: Entity, database: str) -> None:
        self.column = entity.roles["order"]
        self.shared = sibling_columns(entity)
        self._columns = entity.columns
        self._database = database
        # By which of the shared columns are empty.
        self._queries: dict[tuple[bool, ...], str] = {}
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
            last = max(last, self._last_stored(key))
        last += 1
        while self._reserved and (*self._place(planned), last) in self._reserved:
            last += 1
        self._last[key] = last
        return last

    def note(self, row: Model) -> None:
        """The row has a position that we did not choose."""
        key = self._key(row)
        self._last[key] = max(self._last.get(key, 0), getattr(row, self.column) or 0)

    def _last_stored(self, key: tuple[Any, ...]) -> Any:
        """Compiled once: building it for each container would cost as much as two saves."""
        field, connection = self._columns[self.column], connections[self._database]
        place, shape = dict(zip(self.shared, key, strict=True)), tuple(v is None for v in key)
        if shape not in self._queries:
            rows = all_rows(field.model, self._database).filter(**{f"{self.column}__isnull": False})
            for column, value in place.items():
                rows = rows.filter(**{column: None if value is None else RawSQL("%s", [None])})
            last = rows.order_by(f"-{self.column}").values_list(self.column)[:1]
            self._queries[shape] = last.query.get_compiler(self._database).as_sql()[0]
        given = ((self._columns[column], v) for column, v in place.items() if v is not None)
        with connection.cursor() as cursor:
            cursor.execute(
                self._queries[shape], [f.get_db_prep_value(v, connection) for f, v in given]
            )
            found = cursor.fetchone()
        return field.to_python(found[0]) if found else 0

    def _place(self, row: Row) -> tuple[Any, ...]:
        """Like _key(), before a new container has its id."""
        values = map(row.value, self.shared)
        return tuple(v.pk if isinstance(v, Row) and v.instance else v for v in values)

    def _key(self, row: Model) -> tuple[Any, ...]:
        return tuple(getattr(row, column) for column in self.shared)
