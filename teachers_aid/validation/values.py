"""Checks one proposed value against the host's field, and makes its text safe to store."""

from __future__ import annotations

import copy
import datetime
import math
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from teachers_aid import markup
from teachers_aid.catalog import Entity
from teachers_aid.catalog.fields import AnyField
from teachers_aid.errors import Refusal
from teachers_aid.plan import to_json
from teachers_aid.storable import UNSTORABLE, json_without_overrides, without_overrides
from teachers_aid.validation import advice

MAX_NESTING = 32
MAX_VALUE_CHARS = 2_000_000
_LONGEST = datetime.timedelta(microseconds=2**63 - 1)
_TEXT = (models.CharField, models.TextField)
# These hold a line, not a document, so they are never read as Markdown.
_INLINE_ROLES = ("title", "prompt", "text", "explanation")


def clean_value(entity: Entity, column: str, value: Any) -> Any:
    field = entity.fields[column]
    if not field.editable:
        # Listed in "fields" all the same. Django would check neither its choices nor for null.
        field = copy.copy(field)
        field.editable = True
    if isinstance(value, float) and isinstance(field, models.DecimalField):
        # Django would read 19.9 as 19.900, and refuse it for its decimal places.
        value = str(value)
    if isinstance(value, str):
        value = _safe_text(entity, column, value)
    elif isinstance(value, dict | list):
        for text in _texts(value, column):
            _require_storable(column, text)
            _require_inert(entity, column, without_overrides(text))
        value = json_without_overrides(value)
    if value is None and field.null and field.blank:
        return None
    _require_kind(field, value)
    try:
        cleaned = _within_range(field.clean(value, None))
    except ValidationError as error:
        raise Refusal(f"{column}: {_with_choices(field, error)}").advised(
            advice.of_validation(error)
        ) from None
    except (TypeError, ValueError, OverflowError):
        kind = str(field.description % vars(field)).lower()
        raise Refusal(f"{column}: this is not a valid {kind}.").advised(advice.NOT_VALID) from None
    if isinstance(cleaned, str):
        _require_fit(field, cleaned)
    elif isinstance(cleaned, float) and not math.isfinite(cleaned):
        raise Refusal(f"{column} must be a finite number.").advised(advice.NOT_VALID)
    return cleaned


def _within_range(value: Any) -> Any:
    """Raises OverflowError for a time that a database could not store, or not give back."""
    if isinstance(value, datetime.timedelta) and abs(value) > _LONGEST:
        raise OverflowError
    if isinstance(value, datetime.datetime) and settings.USE_TZ:
        value = value if value.tzinfo else timezone.make_aware(value)
        value.astimezone(datetime.UTC)
    return value


def _safe_text(entity: Entity, column: str, text: str) -> str:
    _require_storable(column, text)
    text = without_overrides(text, entities=entity.markup.get(column) in ("html", "markdown"))
    match entity.markup.get(column):
        case "html":
            inline = any(entity.roles.get(role) == column for role in _INLINE_ROLES)  # type: ignore[call-overload]
            if inline or not isinstance(entity.fields[column], models.TextField):
                return markup.safe_html(text)
            return markup.to_html(text)
        case "markdown":
            return markup.safe_markdown(text)
        case None:
            if column == entity.roles.get("body"):
                text = markup.seal_samples(text)
            _require_inert(entity, column, text)
    return text


def _require_storable(column: str, text: str) -> None:
    if len(text) > MAX_VALUE_CHARS:
        raise Refusal(f"{column} is over the limit of {MAX_VALUE_CHARS:,} characters.").advised(
            advice.too_long(text, MAX_VALUE_CHARS)
        )
    if "\x00" in text or (not text.isascii() and UNSTORABLE.search(text)):
        raise Refusal(
            f"{column} has a NUL or half a surrogate pair, which no database stores."
        ).advised(advice.NOT_VALID)


def _require_inert(entity: Entity, column: str, text: str) -> None:
    if entity.markup.get(column) != "text" and markup.could_run(text):
        raise Refusal(
            f"{column} has markup that could run (a script, an event handler or a javascript: "
            "link). Leave it out, or have the site say how it shows this field in "
            f"TEACHERS_AID['ENTITIES'][{entity.name!r}]['markup']."
        ).advised(advice.COULD_RUN)


def _texts(value: Any, column: str, depth: int = 0) -> Iterator[str]:
    if depth > MAX_NESTING:
        raise Refusal(f"{column} is nested more than {MAX_NESTING} levels deep.").advised(
            advice.NOT_VALID
        )
    if isinstance(value, str):
        yield value
    elif isinstance(value, float) and not math.isfinite(value):
        raise Refusal(f"{column} must hold finite numbers.").advised(advice.NOT_VALID)
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(item, column, depth + 1)


def _require_kind(field: AnyField, value: Any) -> None:
    """Django would turn a list into text, True into 1 and 2.5 into 2."""
    if isinstance(field, _TEXT) and isinstance(value, dict | list | bool):
        raise Refusal(f"{field.attname} must be text.").advised(advice.NOT_VALID)
    is_fraction = isinstance(value, float) and not value.is_integer()
    if isinstance(field, models.IntegerField) and (is_fraction or isinstance(value, bool)):
        raise Refusal(f"{field.attname} must be a whole number.").advised(advice.NOT_VALID)


def _require_fit(field: AnyField, text: str) -> None:
    if not field.blank and text.isspace():
        raise Refusal(f"{field.attname}: This field cannot be blank.").advised(advice.BLANK)
    # Django enforces a TextField's max_length in forms only.
    if field.max_length and len(text) > field.max_length:
        raise Refusal(
            f"{field.attname} may have at most {field.max_length} characters (it has {len(text)})."
        ).advised(advice.too_long(text, field.max_length))


def _with_choices(field: AnyField, error: ValidationError) -> str:
    said = " ".join(error.messages)
    if field.choices:
        choices = ", ".join(repr(to_json(choice)) for choice, _ in field.flatchoices)
        return f"{said} Use one of: {choices}."
    return said
