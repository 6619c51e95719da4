"""A tool that can run, and the guard that it runs under."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from teachers_aid.catalog import WriteBlocked, get_catalog, read_only
from teachers_aid.chat import ToolDefinition
from teachers_aid.chat.framing import clean, truncate, untrusted
from teachers_aid.conf import suggest
from teachers_aid.errors import Refusal
from teachers_aid.scope import Scope
from teachers_aid.storable import storable
from teachers_aid.validation.values import MAX_NESTING

_MAX_REFUSAL_CHARS = 3_000


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    # Gets arguments that the schema names, and raises Refusal to say what would be right.
    handler: Callable[[dict[str, Any]], str] = field(repr=False)
    scope: Scope = field(repr=False)
    # Draft flags: the app forces them, so a model that sets one is neither obeyed nor refused.
    ignored: frozenset[str] = frozenset()

    @property
    def definition(self) -> ToolDefinition:
        return ToolDefinition(self.name, self.description, self.parameters)

    def run(self, arguments: Mapping[str, Any]) -> str:
        try:
            accepted = self._accept(arguments)
            with self.scope.tenant_context(), read_only(get_catalog().database):
                return self.handler(accepted)
        except WriteBlocked as blocked:
            return refused(str(blocked))
        except Refusal as refusal:
            quoted = f"\n{untrusted(refusal.quoted, 'the site')}" if refusal.quoted else ""
            return refused(refusal.message) + quoted

    def _accept(self, arguments: Any) -> dict[str, Any]:
        if not isinstance(arguments, Mapping) or _is_too_deep(arguments):
            raise Refusal(
                f"the arguments must be a JSON object, at most {MAX_NESTING} levels deep."
            )
        known = self.parameters["properties"]
        accepted, faults = {}, []
        for name, value in arguments.items():
            if name in self.ignored:
                continue
            # `course` is as good as `course_id`.
            spelling = name if name in known else f"{name}_id"
            if spelling not in known or (spelling != name and spelling in arguments):
                faults.append(f"{self.name} has no argument {name!r}. {suggest(str(name), known)}")
            elif value is not None:
                accepted[spelling] = value
        if missing := [name for name in self.parameters["required"] if name not in accepted]:
            faults.append(f"{self.name} needs {', '.join(missing)}.")
        if faults:
            raise Refusal(" ".join(faults))
        return accepted


def refused(message: str) -> str:
    # A refusal may repeat a value that came out of a file.
    return f"Refused: {truncate(clean(storable(message)), _MAX_REFUSAL_CHARS)}"


def _is_too_deep(value: Any, depth: int = 0) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return depth > MAX_NESTING or any(_is_too_deep(item, depth + 1) for item in items)
