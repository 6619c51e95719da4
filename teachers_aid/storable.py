"""A model or a file may give what a database cannot hold: NUL, half a surrogate pair, NaN."""

import math
import re
from typing import Any

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """For our own notes about a change, where dropping a character loses nothing."""
    return UNSTORABLE.sub("", text)


def storable_json(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {storable(str(key)): storable_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable_json(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
