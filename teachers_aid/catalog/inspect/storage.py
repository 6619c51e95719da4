"""The hooks for a model that creates or stores in a way of its own."""

from __future__ import annotations

from typing import Any

from django.db import models

from teachers_aid.catalog.inspect import traits
from teachers_aid.catalog.inspect.printing import Suggestion

_WAGTAIL, _LANGUAGES = "teachers_aid.hooks.wagtail", "teachers_aid.hooks.languages"
_TEXTS = {"title", "name", "heading", "summary", "description", "body", "content", "text", "prompt"}


def suggest_hooks(guess: Suggestion) -> None:
    if traits.is_page(guess.model):
        guess.keys["create"] = f"{_WAGTAIL}.create_page"
    if hasattr(guess.model, "save_revision"):
        guess.keys["update"] = f"{_WAGTAIL}.update"
    for field in guess.model._meta.concrete_fields:
        if hasattr(field, "stream_block"):
            _stream(guess, field)
        elif field.name in _TEXTS and (encode := _by_language(field)):
            pair = {"encode": f"{_LANGUAGES}.{encode}", "decode": f"{_LANGUAGES}.decode"}
            guess.put("codecs", field.name, pair)
            guess.note("codecs", f'TODO: check that {field.name} is kept like {{"en": "Fire"}}.')


def _stream(guess: Suggestion, field: Any) -> None:
    from teachers_aid.hooks.wagtail import text_block

    if block := text_block(field.stream_block):
        pair = {"encode": f"{_WAGTAIL}.encode_stream", "decode": f"{_WAGTAIL}.decode_stream"}
        guess.put("codecs", field.name, pair)
        guess.put("markup", field.name, "html" if block[1] else "text")


def _by_language(field: Any) -> str:
    """The encoder, for a title that is JSON. A JSON body is more often an editor's document."""
    says_so = "language" in str(field.help_text).lower()
    if isinstance(field, models.JSONField):
        return "encode" if says_so or field.name in ("title", "name", "heading") else ""
    is_json = str(field.default).startswith("{") or "json" in str(field.help_text).lower()
    return "encode_as_text" if is_json and (says_so or field.name in ("title", "name")) else ""
