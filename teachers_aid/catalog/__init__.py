"""The host's models as the settings describe them, and scoped ways to read them."""

from teachers_aid.catalog.build import get_catalog
from teachers_aid.catalog.entities import EntityCatalog
from teachers_aid.catalog.entity import HIERARCHY, Entity, Relation
from teachers_aid.catalog.guard import WriteBlocked, read_only
from teachers_aid.catalog.scoping import ScopedRows, all_rows, in_batches

__all__ = [
    "HIERARCHY",
    "Entity",
    "EntityCatalog",
    "Relation",
    "ScopedRows",
    "WriteBlocked",
    "all_rows",
    "get_catalog",
    "in_batches",
    "read_only",
]
