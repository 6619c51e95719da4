"""What Django's fields and models say of themselves."""

from __future__ import annotations

from typing import Any, TypeAlias

from django.db import models
from django.db.models.signals import post_save, pre_save

AnyField: TypeAlias = "models.Field[Any, Any]"


# The fields that Django numbers by itself.
_NUMBERED = (models.AutoField, models.OrderWrt)


def must_be_given(model: Any, field: AnyField) -> bool:
    """Whether a form would insist on it, or else the database, with no code to fill it in."""
    if getattr(field.remote_field, "parent_link", False) or is_translation(field):
        return False
    has_default = field.has_default() or field.db_default is not models.NOT_PROVIDED
    automatic = field.auto_created or field.generated or isinstance(field, _NUMBERED)
    if has_default or automatic or field.null or field.empty_strings_allowed:
        return needs_value(field)
    has_code = runs_host_code(model) or model.clean is not models.Model.clean
    return needs_value(field) or not (has_code or fills_itself(field))


def is_translation(field: AnyField) -> bool:
    """A column of django-modeltranslation's, which the field that it translates fills."""
    return hasattr(field, "translated_field")


def needs_value(field: AnyField) -> bool:
    """Whether a form for the model would insist on this field."""
    has_default = field.has_default() or field.db_default is not models.NOT_PROVIDED
    automatic = field.auto_created or not field.editable
    return not (has_default or automatic or field.blank)


def fills_itself(field: AnyField) -> bool:
    if isinstance(field, models.DateField | models.TimeField):
        return field.auto_now or field.auto_now_add
    return type(field).pre_save is not models.Field.pre_save


def runs_host_code(model: Any) -> bool:
    signals = pre_save.has_listeners(model) or post_save.has_listeners(model)
    return signals or model.save is not models.Model.save
