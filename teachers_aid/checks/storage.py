"""Finds the models that a plain save() would corrupt, and the fields that it would leave empty."""

from __future__ import annotations

from collections.abc import Iterator

from teachers_aid.catalog import Entity
from teachers_aid.catalog.build import Fault, setting
from teachers_aid.catalog.trees import tree_columns

_WAGTAIL = "teachers_aid.hooks.wagtail"


def missing_hooks(entity: Entity) -> Iterator[Fault]:
    config, label = entity.config, entity.model._meta.label
    has_revisions = hasattr(entity.model, "save_revision")
    if tree_columns(entity.model) and not config.create:
        hook = f"'{_WAGTAIL}.create_page'" if has_revisions else "a hook that calls add_child()"
        yield (
            f"{label} is kept in a tree, which saving a new row plainly would corrupt.",
            f"Set {setting(entity.name, 'create')} to {hook}.",
        )
    if has_revisions and not config.update:
        yield (
            f"{label} keeps revisions, so its editor would not show a change that is only saved.",
            f"Set {setting(entity.name, 'update')} to '{_WAGTAIL}.update'.",
        )
    for field in entity.fields.values():
        if hasattr(field, "stream_block"):
            yield (
                f"{label}.{field.name} is a StreamField, which would store text as nothing.",
                f"Set {setting(entity.name, 'codecs')} to {{{field.name!r}: {{'encode': "
                f"'{_WAGTAIL}.encode_stream', 'decode': '{_WAGTAIL}.decode_stream'}}}}, or leave "
                "it out of 'fields'.",
            )
        elif _is_part_of_revisions(field) and not (config.create and config.update):
            yield (
                f"{label} is part of the revisions of what {field.name} names, so the editor's "
                "next save would drop a row that is only saved.",
                f"Give {setting(entity.name)} 'create' and 'update' hooks that also call "
                "save_revision() on that row.",
            )


def _is_part_of_revisions(field: object) -> bool:
    is_parental = any(kind.__name__ == "ParentalKey" for kind in type(field).__mro__)
    return is_parental and hasattr(getattr(field, "related_model", None), "save_revision")
