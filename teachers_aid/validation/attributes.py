"""Turns an operation's attributes into values for the host's columns, or lists every fault."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from django.db.models import Model
from django.utils.text import slugify

from teachers_aid.catalog import Entity, all_rows
from teachers_aid.catalog.scoping import anchors
from teachers_aid.conf import suggest
from teachers_aid.errors import Incomplete, Refusal
from teachers_aid.plan import is_reference
from teachers_aid.validation import advice
from teachers_aid.validation.projection import Projection, Row
from teachers_aid.validation.values import clean_value


class AttributeReader:
    def __init__(self, projection: Projection) -> None:
        self._projection = projection
        self._scoped = projection.scoped
        self._stamps: dict[Entity, dict[str, Any]] = {}
        self._anchors: dict[Entity, list[list[str]]] = {}
        self._allowed: dict[tuple[Entity, str, Row], bool] = {}

    def for_create(
        self, entity: Entity, attributes: Mapping[str, Any], trusted: Mapping[str, Any]
    ) -> dict[str, Any]:
        values, faults = self._read(entity, attributes, trusted, creating=True)
        missing = [c for c in entity.required if values.get(c) is None and c not in faults]
        needs = [f"a {entity.word} needs {', '.join(missing)}."] if missing else []
        for columns in self._needed_parents(entity) if not (faults or needs) else ():
            if not any(values.get(column) for column in columns):
                needs = [f"a {entity.word} needs one of {', '.join(columns)}."]
        if faults or needs:
            said = " ".join([*(fault.message for fault in faults.values()), *needs])
            refusal = (Refusal if faults else Incomplete)(said)
            raise refusal.advised(
                advice.of_fields(entity, faults, missing) if faults or missing else None
            )
        return values

    def for_update(
        self, entity: Entity, attributes: Mapping[str, Any], trusted: Mapping[str, Any]
    ) -> dict[str, Any]:
        values, faults = self._read(entity, attributes, trusted, creating=False)
        if any(values.get(column) for column in entity.tree_parents):
            # A row of a tree leaves one parent for another.
            values = dict.fromkeys(entity.tree_parents) | values
        for column in values:
            if column in entity.columns and entity.columns[column].primary_key:
                faults[column] = Refusal(f"{column} is the row's id, which cannot change.")
            elif column in entity.slugs and not values[column] and trusted.get(column):
                # The host would fill it again, unchecked, or lose the row's address.
                faults[column] = Refusal(
                    f"{column} cannot be emptied. Give a new one, or leave it out."
                ).advised(advice.BLANK)
        if faults:
            said = " ".join(fault.message for fault in faults.values())
            raise Refusal(said).advised(advice.of_fields(entity, faults))
        return values

    def supplied(self, entity: Entity, values: Mapping[str, Any]) -> dict[str, Any]:
        """The proposed values of a new row, with those that the host and the scope supply."""
        if entity not in self._stamps:
            self._stamps[entity] = self._scoped.stamp(entity) | entity.draft
        defaults = {
            column: self._default(entity, column, value)
            for column, value in entity.defaults.items()
            if column not in values
        }
        return {**defaults, **values, **self._stamps[entity]}

    def _default(self, entity: Entity, column: str, value: Any) -> Any:
        if callable(value):
            value = value(self._scoped.scope) if _takes_scope(value) else value()
        field: Any = entity.columns[column]
        if column in entity.links and value is not None:
            return self._link(entity, column, getattr(value, "pk", value))
        if isinstance(value, Model):
            return getattr(value, field.target_field.attname)
        return field.to_python(value)

    def _read(
        self,
        entity: Entity,
        attributes: Mapping[str, Any],
        trusted: Mapping[str, Any],
        *,
        creating: bool,
    ) -> tuple[dict[str, Any], dict[str, Refusal]]:
        values: dict[str, Any] = {}
        faults: dict[str, Refusal] = {}
        generic = entity.generic.name if entity.generic else None
        for name, value in attributes.items():
            column = entity.column_names.get(name, name)
            if column in entity.draft:
                continue
            if column not in entity.fields and column != generic:
                known = [*entity.fields, *([generic] if generic else [])]
                faults[column] = Refusal(
                    f"{entity.word} has no field {name!r}. {suggest(name, known)}"
                )
                continue
            if creating and column in entity.slugs and isinstance(value, str):
                value = _as_slug(entity, column, value)
            if creating and value is None:
                continue
            try:
                cleaned = self._value(entity, column, value, trusted)
            except Refusal as refusal:
                faults[column] = refusal
                continue
            if values.setdefault(column, cleaned) != cleaned:
                faults[column] = Refusal(f"{column} is given twice, with different values.")
        if len(places := [column for column in entity.tree_parents if values.get(column)]) > 1:
            only_one = f"a {entity.word} goes in only one of {', '.join(places)}."
            faults[places[0]] = Refusal(only_one)
        return values, faults

    def _value(self, entity: Entity, column: str, value: Any, trusted: Mapping[str, Any]) -> Any:
        if column in entity.links:
            return self._link(entity, column, value)
        if column not in entity.fields:
            return self._generic_item(entity, value)
        if column in trusted and trusted[column] == value:
            # The host stored this very value, so it is not ours to clean.
            return entity.fields[column].to_python(value)
        return clean_value(entity, column, value)

    def _link(self, entity: Entity, column: str, value: Any) -> Row | None:
        field: Any = entity.columns[column]
        if value is None and field.null:
            return None
        if value is None:
            raise Refusal(f"{column} cannot be empty.").advised(advice.BLANK)
        try:
            row = self._projection.find(entity.links[column], value)
        except Refusal as refusal:
            raise Refusal(f"{column}: {refusal.message}").advised(
                refusal.advice or advice.GONE
            ) from None
        if field.remote_field.limit_choices_to and not self._is_allowed(entity, column, row):
            raise Refusal(
                f"{column}: the site does not allow that {row.entity.word} here."
            ).advised(advice.NOT_VALID)
        return row

    def _is_allowed(self, entity: Entity, column: str, row: Row) -> bool:
        if row.instance is None:
            return True
        if (entity, column, row) not in self._allowed:
            field: Any = entity.columns[column]
            rows = all_rows(field.related_model, self._projection.database).filter(pk=row.pk)
            allowed = rows.complex_filter(field.get_limit_choices_to()).exists()
            self._allowed[entity, column, row] = allowed
        return self._allowed[entity, column, row]

    def _generic_item(self, entity: Entity, value: Any) -> Row:
        assert entity.generic
        targets = {target.name: target for target in entity.generic.targets}
        name, _, id = str(value).partition(":")
        if is_reference(value) and value[1:] in self._projection.refs:
            name, id = self._projection.refs[value[1:]].entity.name, value
        if name not in targets:
            raise Refusal(
                f"{entity.generic.name} must be the '$ref' of an earlier operation, or "
                f"'entity:id', where the entity is one of: {', '.join(targets)}."
            )
        return self._projection.find(targets[name], id)

    def _needed_parents(self, entity: Entity) -> list[list[str]]:
        """A row that inherits its owner or tenant would belong to nobody without a parent."""
        if entity not in self._anchors:
            self._anchors[entity] = [
                [column for column, parent in entity.parents.items() if parent in containers]
                for containers in anchors(entity)
                if set(containers) <= set(entity.parents.values())
                and not any(column in entity.defaults for column in entity.parents)
            ]
        return self._anchors[entity]


@lru_cache(maxsize=256)
def _takes_scope(function: Callable[..., Any]) -> bool:
    """Unlike `timezone.now` or `dict`, which are as natural a default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return False
    needed = (p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
    return any(p.default is p.empty or p.name == "scope" for p in needed)


def _as_slug(entity: Entity, column: str, wish: str) -> str | None:
    field = entity.columns[column]
    if not wish.replace("-", "").replace("_", "").isalnum() or not wish.isascii():
        wish = slugify(wish, allow_unicode=getattr(field, "allow_unicode", False))
    return wish[: field.max_length] or None
