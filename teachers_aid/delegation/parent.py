"""What the parent assistant sees: tools that only run inside their turn, and our answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from asgiref.sync import sync_to_async

from teachers_aid.agent.prompts import plan_so_far
from teachers_aid.agent.result import Result
from teachers_aid.catalog import get_catalog
from teachers_aid.chat import ToolDefinition
from teachers_aid.chat.framing import truncate, untrusted
from teachers_aid.conf import APPROVALS, get_config
from teachers_aid.delegation.approvals import still_required
from teachers_aid.delegation.threads import blocking
from teachers_aid.errors import Refusal, ScopeError, TeachersAidError
from teachers_aid.models import Proposal
from teachers_aid.tools import schema
from teachers_aid.tools.tool import refused

DELEGATE = "delegate_authoring"
MAX_TASK_CHARS = 100_000
_MAX_ANSWER_CHARS = 10_000


@dataclass(frozen=True)
class BoundTool:
    name: str
    description: str
    parameters: dict[str, Any]
    _call: Callable[[Mapping[str, Any]], str] = field(repr=False)

    @property
    def definition(self) -> ToolDefinition:
        return ToolDefinition(self.name, self.description, self.parameters)

    def run(self, arguments: Mapping[str, Any]) -> str:
        try:
            return blocking(self._call, arguments)
        except (Refusal, ScopeError) as error:
            return refused(str(error))
        except TeachersAidError as error:
            # It may quote a file's name or words.
            return f"{refused('it could not be done.')}\n{_framed(str(error), 'the site')}"

    async def arun(self, arguments: Mapping[str, Any]) -> str:
        return await sync_to_async(self.run)(arguments)


def delegating_tool(delegate: Callable[[Any], str]) -> BoundTool:
    def call(arguments: Any) -> str:
        if not isinstance(arguments, Mapping) or set(arguments) != {"task"}:
            raise Refusal(f"{DELEGATE} takes one argument, task, and no other.")
        return delegate(arguments["task"])

    config = get_config()
    words = ", ".join(entity.word for entity in get_catalog())
    results = " It can also read results and logs." if config.RUN_DATA else ""
    description = (
        f"Hand a task to {config.NAME}, this site's authoring assistant. It finds, explains, "
        f"drafts and edits these: {words}.{results} It proposes changes and publishes nothing."
    )
    task = schema.text("The whole task, with every name and fact. It cannot see your conversation.")
    return BoundTool(DELEGATE, description, schema.arguments({"task": task}, ["task"]), call)


def require_task(task: Any) -> None:
    if not isinstance(task, str) or not task.strip():
        raise Refusal("task must be text that says what to do.")
    if len(task) > MAX_TASK_CHARS:
        raise Refusal(f"task is over the limit of {MAX_TASK_CHARS:,} characters.")


def answer_for(result: Result, proposal: Proposal | None) -> str:
    """Our model may repeat whatever it read, so only the app's own sentences are unframed."""
    parts = [_framed(result.reply, get_config().NAME)]
    if result.error:
        parts.append("It stopped before it had finished.")
    if proposal is None:
        return "\n".join([*parts, "No change is proposed."])
    parts += [f"Proposal {proposal.pk} now has:", _framed(plan_so_far(result.plan), "the plan")]
    if len(still_required(APPROVALS)) == len(APPROVALS):
        parts.append("Nothing has changed yet. A person must review the proposal; you cannot.")
    else:
        parts.append(
            "Nothing has changed yet. When your turn ends, the site applies the proposal or "
            "keeps it for a person to review."
        )
    return "\n".join(parts)


def _framed(text: str, source: str) -> str:
    return untrusted(truncate(text, _MAX_ANSWER_CHARS), source)
