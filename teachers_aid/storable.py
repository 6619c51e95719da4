"""Text from a model or a file, made fit to store and to show."""

import math
import re
from functools import partial
from typing import Any

# What no database holds: NUL and half a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Overrides, embeddings and isolates show "12" as "21". The marks that right-to-left text needs
# (U+200E, U+200F, U+061C) and the joiners turn no letters round, and stay.
_OVERRIDES = "\u202a-\u202e\u2066-\u2069"
_OVERRIDE = re.compile(f"[{_OVERRIDES}]")
_OVERRIDE_ENTITY = re.compile(
    r"&#(?:x0*(?:202[a-e]|206[6-9])(?![\da-f])|0*(?:823[4-8]|829[4-7])(?!\d));?", re.IGNORECASE
)
# All of those, control codes that are not white space, and a terminal's colours.
UNFIT = re.compile(
    f"[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff{_OVERRIDES}](?:(?<=\x1b)\\[[0-9;]*m)?"
)


def storable(text: str) -> str:
    """Every text that we store or show passes here. It drops only what has no visible form."""
    return UNFIT.sub("", text)


def without_overrides(text: str, *, entities: bool = False) -> str:
    """For a host's value, which loses nothing else. HTML and Markdown can spell one `&#x202e;`."""
    text = _OVERRIDE.sub("", text)
    if not entities:
        return text
    # Taking one out can close another up around it.
    return _OVERRIDE_ENTITY.sub("\ufffd", _OVERRIDE_ENTITY.sub("", text))


def json_without_overrides(value: Any, *, entities: bool = False) -> Any:
    if isinstance(value, str):
        return without_overrides(value, entities=entities)
    clean = partial(json_without_overrides, entities=entities)
    if isinstance(value, dict):
        return {clean(key): clean(item) for key, item in value.items()}
    return list(map(clean, value)) if isinstance(value, list | tuple) else value


def storable_json(value: Any, *, exact: bool = False) -> Any:
    """`exact` is for what is compared or replayed later: it loses only what no database holds."""
    if isinstance(value, str):
        return UNSTORABLE.sub("", value) if exact else storable(value)
    if isinstance(value, dict):
        return {
            storable_json(str(key), exact=exact): storable_json(item, exact=exact)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [storable_json(item, exact=exact) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
