"""Models whose rows are placed by their own columns, as django-treebeard's and Wagtail's are."""

from __future__ import annotations

from typing import Any

from django.db import models
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Length, Substr

_PATH = {"path", "depth", "numchild"}
_NESTED_SET = {"lft", "rgt", "tree_id", "depth"}


def tree_columns(model: Any) -> set[str]:
    """The columns that a plain save() would get wrong. None, for a model that is no such tree."""
    names = {field.name for field in model._meta.concrete_fields}
    return next((columns for columns in (_PATH, _NESTED_SET) if columns <= names), set())


def path_table(model: Any) -> Any:
    """The model that holds the whole tree, where a row's path starts with its parent's."""
    has_paths = tree_columns(model) == _PATH and hasattr(model, "steplen")
    return model._meta.get_field("path").model if has_paths else None


def stand_in_key(model: Any, name: str, target: Any, *, null: bool) -> Any:
    """A foreign key to a row's parent, which only we know of. parent_key() gives its value."""
    key: Any = models.ForeignKey(target, models.CASCADE, null=null, blank=null)
    key.set_attributes_from_name(name)
    key.model, key.opts = model, model._meta
    return key


def parent_key(target: Any) -> Subquery:
    """For an annotation: the key of a row's parent, where that is a `target`."""
    above = Substr(OuterRef("path"), 1, Length(OuterRef("path")) - target.steplen)
    return Subquery(QuerySet(target).filter(path=above).order_by().values("pk"))
