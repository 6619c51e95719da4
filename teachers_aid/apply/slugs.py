"""Makes slugs that are unique and fit their field, in few queries."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import connections
from django.db.models import Model
from django.utils.text import slugify

from teachers_aid.catalog import Entity, all_rows, in_batches
from teachers_aid.catalog.trees import tree_columns
from teachers_aid.validation.uniqueness import UniqueRule, unique_rules

# Room for "-12345" when a slug is cut to its field's length.
_SUFFIX_ROOM = 6


class Slugs:
    """For one column, which multi-table entities may share."""

    def __init__(self, entity: Entity, column: str, database: str) -> None:
        self._column = column
        self._field = entity.columns[column]
        self._limit = self._field.max_length or 255
        rule = next((rule for rule in unique_rules(entity) if column in rule.columns), None)
        # In a tree, it is part of an address.
        is_bound = entity.model._meta.constraints or tree_columns(entity.model)
        self.must_be_unique = rule is not None or bool(is_bound)
        self._rule = rule or UniqueRule(self._field.model, (column,))
        self._rows = all_rows(self._rule.model, database).order_by()
        self._rows = self._rows.values_list(*self._rule.columns)
        self._taken: set[tuple[Any, ...]] = set()
        self._reserved: set[str] = set()
        self._looked_up: set[str] = set()
        self._stems_looked_up: set[str] = set()
        self._suffixes: dict[tuple[Any, ...], int] = {}

    def wish(self, entity: Entity, values: Mapping[str, Any]) -> str:
        unicode = getattr(self._field, "allow_unicode", False)
        slug = values.get(self._column) or slugify(entity.label(values), unicode)
        return str(slug or slugify(entity.name))[: self._limit].strip("-") or "-"

    def prepare(self, wishes: Iterable[str], reserved: Iterable[str]) -> None:
        new = set(wishes) - self._looked_up
        self._looked_up |= new
        self._take(in_batches(self._rows, self._column, new))
        self._reserved.update(reserved)

    def claim(self, row: Model, wish: str) -> str:
        """The wish, or the wish with the first free number."""
        slug = wish = wish[: self._limit]
        first = self._key(row, wish)
        if wish not in self._looked_up or first in self._taken or wish in self._reserved:
            self._look_up(wish[: max(self._limit - _SUFFIX_ROOM, 1)])
        while self._key(row, slug) in self._taken or slug in self._reserved:
            number = self._suffixes[first] = self._suffixes.get(first, 1) + 1
            slug = f"{wish[: self._limit - len(str(number)) - 1].rstrip('-')}-{number}"
        self._taken.add(self._key(row, slug))
        return slug

    def _look_up(self, stem: str) -> None:
        if stem not in self._stems_looked_up:
            self._stems_looked_up.add(stem)
            # Only there does this ignore case and use the index.
            lookup = "istartswith" if connections[self._rows.db].vendor == "mysql" else "startswith"
            self._take(self._rows.filter(**{f"{self._column}__{lookup}": stem}))

    def _take(self, stored: Iterable[tuple[Any, ...]]) -> None:
        at = self._rule.columns.index(self._column)
        self._taken.update((*key[:at], key[at].lower(), *key[at + 1 :]) for key in stored)

    def _key(self, row: Model, slug: str) -> tuple[Any, ...]:
        columns = self._rule.columns
        # To MySQL, slugs that differ only in case are the same.
        slug = slug.lower()
        return tuple(slug if name == self._column else getattr(row, name) for name in columns)
