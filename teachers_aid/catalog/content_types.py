"""Content types, read and never made."""

from typing import Any

from django.db import router


def content_type_id(model: Any) -> int:
    """0 while the model has none: get_for_model() would write one, during a proposal."""
    from django.contrib.contenttypes.models import ContentType

    types = ContentType.objects.db_manager(router.db_for_write(model))
    try:
        return types.get_by_natural_key(model._meta.app_label, model._meta.model_name).pk
    except ContentType.DoesNotExist:
        return 0
