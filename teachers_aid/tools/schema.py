"""JSON Schema from the host's fields. It stays plain, as not every provider reads $ref or anyOf."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import models

from teachers_aid.catalog import Entity
from teachers_aid.plan import to_json
from teachers_aid.vocabulary import tool_word

Schema = dict[str, Any]

_TYPES: tuple[tuple[Any, str, str], ...] = (
    (models.BooleanField, "boolean", ""),
    (models.IntegerField, "integer", ""),
    (models.FloatField | models.DecimalField, "number", ""),
    (models.DateTimeField, "string", "ISO 8601 date and time."),
    (models.DateField, "string", "YYYY-MM-DD."),
    (models.TimeField | models.DurationField, "string", "HH:MM:SS."),
    (models.JSONField, "string", "A JSON value."),
)
_FORMATS = {"html": "Markdown or HTML.", "markdown": "Markdown.", "text": "Plain text."}


def tool_name(entity: Entity) -> str:
    """Of the tool that proposes a new row of this entity, in the host's word for it."""
    return f"propose_{tool_word(entity.word, entity.name)}"


def arguments(properties: Mapping[str, Schema], required: Iterable[str] = ()) -> Schema:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(required),
        "additionalProperties": False,
    }


def text(description: str = "", choices: Iterable[str] = ()) -> Schema:
    schema = {"type": "string", "description": description, "enum": list(choices)}
    return {key: value for key, value in schema.items() if value}


def row_id(word: str) -> Schema:
    return text(f"The {word}'s id, or $ and the ref of one that you proposed, such as $c1.")


MAX_REASON_CHARS = 1_000
# What every proposing tool takes beside its own arguments.
NOTES = {
    "ref": text("A short name for this item, such as c1. Later calls refer to it as $c1."),
    "reason": text("Why, in a sentence for the reviewer."),
    "quote": text("The words of the source that this rests on, copied exactly."),
}


FAIRNESS = (
    "Wrong answers are likely mistakes, as long and detailed as the right one. No 'all of the "
    "above', blanks or negative questions."
)


def fields(entity: Entity) -> dict[str, Schema]:
    properties = {column: _field(entity, column) for column in entity.fields}
    if entity.generic:
        kinds = ", ".join(target.name for target in entity.generic.targets)
        properties[entity.generic.name] = text(f"A $ref, or entity:id, of one of: {kinds}.")
    return properties


def any_fields(entities: Iterable[Entity]) -> Schema:
    """Every field by name, because Gemini leaves an object without named properties empty."""
    properties: dict[str, Schema] = {}
    for entity in entities:
        for column, schema in fields(entity).items():
            if properties.setdefault(column, schema) != schema:
                same_type = properties[column]["type"] == schema["type"]
                properties[column] = {"type": schema["type"] if same_type else "string"}
    return {
        "type": "object",
        "description": "Only the entity's own fields.",
        "properties": properties,
    }


def _field(entity: Entity, column: str) -> Schema:
    if column in entity.links:
        return row_id(entity.links[column].word)
    field = entity.fields[column]
    kinds = ((kind, form) for cls, kind, form in _TYPES if isinstance(field, cls))
    kind, form = next(kinds, ("string", ""))
    if column in (*entity.slugs, entity.roles.get("order")):
        form = "Leave it out: it is filled in."
    elif column == entity.roles.get("pass_mark"):
        form = "Per cent, from 0 to 100."
    elif column == entity.roles.get("body") or column in entity.markup:
        form = _FORMATS[entity.markup.get(column, "markdown")]
    schema: Schema = {"type": kind}
    choices = [(to_json(value), str(label)) for value, label in field.flatchoices]
    if choices and kind == "string":
        schema["enum"] = [value for value, _ in choices]
    elif choices:
        form = f"One of: {', '.join(f'{value} ({label})' for value, label in choices)}."
    elif field.max_length and kind == "string":
        schema["maxLength"] = field.max_length
    hint = str(field.help_text).strip().rstrip(".")
    hint = "" if hint.casefold() in form.casefold() else f"{hint}."
    if description := f"{hint} {form}".strip():
        schema["description"] = description
    return schema
