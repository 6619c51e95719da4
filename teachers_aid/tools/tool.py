"""A tool that can run, and the guard that it runs under."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from asgiref.sync import sync_to_async

from teachers_aid.catalog import WriteBlocked, read_only
from teachers_aid.chat import ToolDefinition
from teachers_aid.conf import suggest
from teachers_aid.errors import Refusal
from teachers_aid.scope import Scope
from teachers_aid.tools.filler import is_filled, without_filler
from teachers_aid.tools.latex import with_backslashes
from teachers_aid.tools.results import Refused, ToolResult
from teachers_aid.tools.schema import MAX_REASON_CHARS, NOTES
from teachers_aid.validation.values import MAX_NESTING


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    # Gets arguments that the schema names, and raises Refusal to say what would be right.
    handler: Callable[[Any], ToolResult] = field(repr=False)
    # The handler runs in this scope's tenant, and cannot write. With None it gets the arguments
    # as they came and no guard: that is for a door that stores its record around another tool.
    scope: Scope | None = field(repr=False)
    # Draft flags: the app forces them, so a model that sets one is neither obeyed nor refused.
    ignored: frozenset[str] = frozenset()
    # Whether it can add to the plan.
    proposes: bool = False

    @property
    def definition(self) -> ToolDefinition:
        return ToolDefinition(self.name, self.description, self.parameters)

    def call(self, arguments: Mapping[str, Any]) -> ToolResult:
        try:
            if self.scope is None:
                return self.handler(arguments)
            accepted = self._accept(arguments)
            with read_only(self.scope):
                return self.handler(accepted)
        except WriteBlocked as blocked:
            return Refused(str(blocked))
        except Refusal as refusal:
            return Refused(refusal.message, refusal.quoted)

    def run(self, arguments: Mapping[str, Any]) -> str:
        """The answer as a model gets it."""
        return str(self.call(arguments))

    async def arun(self, arguments: Mapping[str, Any]) -> str:
        return await sync_to_async(self.run)(arguments)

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
            elif known[spelling] == NOTES["reason"] and len(str(value)) > MAX_REASON_CHARS:
                faults.append(f"{name} is over the limit of {MAX_REASON_CHARS:,} characters.")
            else:
                accepted[spelling] = with_backslashes(value)
        filled = is_filled(accepted, known)
        accepted = without_filler(accepted, known, self.parameters["required"], filled)
        if missing := [name for name in self.parameters["required"] if name not in accepted]:
            faults.append(f"{self.name} needs {', '.join(missing)}.")
        if faults:
            raise Refusal(" ".join(faults))
        return accepted


def unknown_tool(name: Any, known: Iterable[str]) -> Refused:
    return Refused(f"there is no tool {name!r}. {suggest(str(name), known)}")


def _is_too_deep(value: Any, depth: int = 0) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return depth > MAX_NESTING or any(_is_too_deep(item, depth + 1) for item in items)
