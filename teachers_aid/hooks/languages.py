"""Codecs for text that is kept by language, as {"en": "Fire", "fr": "Feu"}."""

from __future__ import annotations

import json
from typing import Any

from django.conf import settings
from django.utils import translation


def encode(text: str, stored: Any) -> dict[str, str]:
    """For a JSONField. The other languages stay."""
    texts = _by_language(stored)
    return texts | {_language(texts): text}


def encode_as_text(text: str, stored: Any) -> str:
    """For a text column."""
    return json.dumps(encode(text, stored), ensure_ascii=False)


def decode(stored: Any) -> str:
    texts = _by_language(stored)
    return texts.get(_language(texts)) or ""


def _by_language(stored: Any) -> dict[str, str]:
    return dict(json.loads(stored) if stored and isinstance(stored, str) else stored or {})


def _language(texts: dict[str, str]) -> str:
    """CONTENT_LANGUAGE as the row spells it, or else as LANGUAGES does: "en" for "en-us"."""
    active = translation.get_language() or settings.LANGUAGE_CODE
    if active in texts:
        return active
    try:
        return translation.get_supported_language_variant(active)
    except LookupError:
        return active
