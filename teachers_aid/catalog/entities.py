"""All of the host's entities."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models

from teachers_aid.catalog.entity import HIERARCHY, Entity
from teachers_aid.catalog.fields import AnyField
from teachers_aid.conf import suggest
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, is_reference


@dataclass(eq=False)
class EntityCatalog:
    entities: dict[str, Entity]
    database: str

    def __iter__(self) -> Iterator[Entity]:
        return iter(self.entities.values())

    def get(self, name: Any) -> Entity:
        if isinstance(name, str) and name in self.entities:
            return self.entities[name]
        for entity in self:
            if entity.word == name:
                return entity
        raise Refusal(f"there is no entity {name!r}. {suggest(str(name), self.entities)}")

    def for_model(self, model: Any) -> Entity | None:
        """The entity for a model, or for its proxy or multi-table child."""
        table = model._meta.concrete_model
        same = [entity for entity in self if entity.model._meta.concrete_model is table]
        children = [entity for entity in self if issubclass(entity.model, table)]
        return min(same or children, key=lambda entity: entity.name not in HIERARCHY, default=None)

    @cached_property
    def link_tables(self) -> dict[type[models.Model], Entity]:
        """The through models of the relations that may change."""
        relations = (relation for entity in self for relation in entity.relations.values())
        return {relation.through.model: relation.through for relation in relations}

    @cached_property
    def hidden_values(self) -> dict[AnyField, Any]:
        return {e.columns[column]: value for e in self for column, value in e.hidden.items()}

    @cached_property
    def tenant_field(self) -> AnyField | None:
        return next((entity.tenant for entity in self if entity.tenant), None)

    def references(self, operation: ChangeOperation) -> list[str]:
        """The refs of the other operations that this one cannot do without."""
        values = [operation.id, operation.target]
        if entity := self.entities.get(operation.entity):
            if operation.relation in entity.relations:
                entity = entity.relations[operation.relation].through
            for name, value in operation.attributes.items():
                if entity.is_link(entity.column_names.get(name, "")):
                    values.append(value)
        return [value[1:] for value in values if is_reference(value)]
