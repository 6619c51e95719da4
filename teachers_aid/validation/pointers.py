"""The columns, in any installed model, that can hold the key of an entity's rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.db.models import CharField, IntegerField, ManyToOneRel, QuerySet, TextField

from teachers_aid.catalog import Entity, EntityCatalog, all_rows
from teachers_aid.catalog.content_types import content_type_id
from teachers_aid.catalog.conventions import on_delete
from teachers_aid.catalog.trees import parent_key, path_table
from teachers_aid.conf import get_config

# Their rows only describe another row, so they are no reason to keep it.
_BOOKKEEPING = (
    *("wagtailcore.Revision", "wagtailcore.PageSubscription", "wagtailsearch.IndexEntry"),
    "reversion.Version",
)


@dataclass(frozen=True, eq=False)
class Pointer:
    model: Any
    column: str
    rule: str = "CASCADE"
    # The column of the entity that it holds.
    key: str = "pk"
    # For a generic key: the content type.
    only: dict[str, Any] = field(default_factory=dict)
    # The site's own structure, such as a multi-table child, and so no record of a learner's.
    structural: bool = False
    # Where only some rows of the model count, and none of them is an entity's.
    foreign: QuerySet[Any] | None = None


def pointers_to(entity: Entity, catalog: EntityCatalog) -> list[Pointer]:
    ignored = {label.lower() for label in (*_BOOKKEEPING, *get_config().BOOKKEEPING)}
    found = (*_foreign_keys(entity, catalog), *_generic_keys(entity), *_children(entity, catalog))
    return [pointer for pointer in found if pointer.model._meta.label_lower not in ignored]


def _foreign_keys(entity: Entity, catalog: EntityCatalog) -> Iterator[Pointer]:
    options: Any = entity.model._meta
    link_models = {group.through.model for other in catalog for group in other.groups}
    link_models |= {link.remote_field.through for link in options.many_to_many}
    for side in options.get_fields(include_hidden=True):
        if isinstance(side, ManyToOneRel):
            key: Any = side.field
            model = side.related_model
            # A history table keeps an id on purpose, and loses nothing when the row goes.
            if key.db_constraint or on_delete(key) != "DO_NOTHING":
                is_link = model in link_models and not _links_to_people(model)
                held = key.target_field.attname
                structural = side.parent_link or is_link
                yield Pointer(model, key.attname, on_delete(key), held, {}, structural)


def _generic_keys(entity: Entity) -> Iterator[Pointer]:
    """With or without a GenericRelation: where there is none, a delete leaves them dangling."""
    if entity.model._meta.auto_created:
        return
    key: Any = entity.key_field
    fitting = (CharField, TextField, IntegerField if isinstance(key, IntegerField) else type(key))
    table: Any = entity.model._meta.concrete_model
    tables = (table, *table._meta.get_parent_list())
    # A record may name the row as one of its proxies, or of its multi-table parents.
    names = [model for model in apps.get_models() if model._meta.concrete_model in tables]
    types = None
    for model in apps.get_models():
        for link in () if model._meta.proxy else model._meta.private_fields:
            if not (hasattr(link, "ct_field") and link.many_to_one):
                continue
            id_field: Any = model._meta.get_field(link.fk_field)
            # A multi-table child has its parent's key, and its rows are counted there.
            if id_field.model is model and isinstance(id_field, fitting):
                types = types or [content_type_id(name) for name in names]
                yield Pointer(model, link.fk_field, only={f"{link.ct_field}__in": types})


def _children(entity: Entity, catalog: EntityCatalog) -> Iterator[Pointer]:
    """In a tree, a delete takes all that hangs under the row."""
    table = path_table(entity.model)
    if table is None:
        return
    others = all_rows(table, catalog.database).annotate(tree_parent=parent_key(table))
    for inner in catalog:
        for column in inner.tree_parents:
            if inner.parents[column] is entity:
                yield Pointer(inner.model, column, structural=True)
                others = others.exclude(pk__in=all_rows(inner.model, catalog.database).values("pk"))
    yield Pointer(table, "tree_parent", structural=True, foreign=others)


def _links_to_people(through: Any) -> bool:
    return any(field.related_model is get_user_model() for field in through._meta.concrete_fields)
