"""Some providers make a model give every optional argument. What it then makes up is not meant."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from teachers_aid.tools.schema import Schema


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str | list | dict) and not value)


def is_filled(values: Mapping[str, Any], properties: Mapping[str, Schema]) -> bool:
    """Every property is given, and some with nothing in them."""
    return values.keys() >= properties.keys() and any(map(is_blank, values.values()))


def without_filler(
    values: Mapping[str, Any],
    properties: Mapping[str, Schema],
    needed: Collection[str],
    filled: bool,
) -> dict[str, Any]:
    """Among filler, 0, false and the first of some choices say no more than an empty text does."""

    def is_filler(name: str, value: Any) -> bool:
        first = properties.get(name, {}).get("enum", [])[:1]
        return is_blank(value) or (filled and value in (0, *first))

    return {
        name: value
        for name, value in values.items()
        if value is not None and (name in needed or not is_filler(name, value))
    }
