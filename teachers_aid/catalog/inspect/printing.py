"""A suggestion as Python to paste."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

_WIDTH = 99


@dataclass
class Suggestion:
    """For one entity."""

    model: Any
    keys: dict[str, Any] = field(default_factory=dict)
    # What a person must decide, by the key that it stands above.
    notes: dict[str, list[str]] = field(default_factory=dict)

    def note(self, key: str, sentence: str) -> None:
        self.notes.setdefault(key, []).append(sentence)

    def put(self, key: str, name: str, value: Any) -> None:
        self.keys.setdefault(key, {})[name] = value


def lines(
    entities: dict[str, Suggestion], relations: dict[str, list[str]], notes: list[str]
) -> Iterator[str]:
    yield "TEACHERS_AID = {"
    yield '    "ENTITIES": {'
    for name, each in entities.items():
        label = each.model._meta.label
        if not (each.keys or each.notes):
            yield f'        "{name}": "{label}",'
            continue
        yield f'        "{name}": {{'
        for key, value in {"model": label, **each.keys}.items():
            yield from _comments(each.notes.get(key, ()), 12)
            yield from _entry(key, value, 12)
        yield from _comments(each.notes.get("", ()), 12)
        yield "        },"
    yield "    },"
    if relations:
        yield f'    "RELATIONS": {as_python(relations)},'
    if any("tenant" in each.keys for each in entities.values()):
        need = 'TODO: for the admin and the views, set "TENANT_FROM_REQUEST" to the dotted path'
        notes = [f"{need} of a function that gives a request's tenant.", *notes]
    yield from _comments(notes, 4)
    yield "}"


def _entry(key: str, value: Any, indent: int) -> Iterator[str]:
    start = f"{' ' * indent}{as_python(key)}: "
    if len(line := f"{start}{as_python(value)},") <= _WIDTH or not isinstance(value, dict):
        yield line
        return
    yield f"{start}{{"
    for name, inner in value.items():
        yield from _entry(name, inner, indent + 4)
    yield f"{' ' * indent}}},"


def _comments(sentences: Iterable[str], indent: int) -> Iterator[str]:
    start = " " * indent + "# "
    for sentence in sentences:
        yield from textwrap.wrap(sentence, _WIDTH, initial_indent=start, subsequent_indent=start)


def as_python(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_python(k)}: {as_python(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_python, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
