"""Keeps keys out of what a provider said, before a teacher or a log sees it."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlsplit

_HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(r"key|token|secret|password|credential|auth|header", re.IGNORECASE)
_WORD = re.compile(r"[^\s\"'`,;(){}\[\]]+")
# A key that we never saw, such as one from a cloud's credential chain or masked by the provider.
_KEY_LIKE = re.compile(r"[A-Za-z0-9]{24}|\*{3}|^(?:sk-|AIza)")
# Providers echo the start or the end of a key, too.
_FRAGMENT = 8


def secrets_in(params: Mapping[str, Any]) -> set[str]:
    """Every value in the call's parameters or the environment that could be a key."""
    # A short value in the environment is a flag, such as TOKENIZERS_PARALLELISM=false.
    inherited = (value for value in _named_secrets(os.environ) if len(value) >= _FRAGMENT)
    found = {*inherited, *_named_secrets(params), *_address_secrets(params["api_base"] or "")}
    return {secret.strip() for secret in found} - {""}


def redact(text: str, secrets: Collection[str]) -> str:
    fragments = {fragment for secret in secrets for fragment in _fragments(secret)}

    def hide(match: re.Match[str]) -> str:
        word = match[0]
        telling = _KEY_LIKE.search(word) or not fragments.isdisjoint(_fragments(word))
        return _HIDDEN if telling else word

    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _HIDDEN, text)
    return _WORD.sub(hide, text)


def _named_secrets(values: Mapping[str, Any], *, all_secret: bool = False) -> Iterator[str]:
    for name, value in values.items():
        secret = all_secret or bool(_SECRET_NAME.search(name))
        if isinstance(value, Mapping):
            yield from _named_secrets(value, all_secret=secret)
        elif secret and isinstance(value, str):
            yield value


def _address_secrets(address: str) -> list[str]:
    try:
        parts = urlsplit(address)
    except ValueError:
        return [address]
    return [parts.password or "", *_named_secrets(dict(parse_qsl(parts.query)))]


def _fragments(text: str) -> Iterator[str]:
    return (text[start : start + _FRAGMENT] for start in range(len(text) - _FRAGMENT + 1))
