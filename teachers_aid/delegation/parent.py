"""What the parent assistant sees: tools that only run inside their turn, and our answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from teachers_aid.agent.prompts import plan_so_far
from teachers_aid.agent.result import Result
from teachers_aid.catalog import get_catalog
from teachers_aid.chat.framing import truncate, untrusted
from teachers_aid.conf import APPROVALS, get_config
from teachers_aid.delegation.approvals import still_required
from teachers_aid.delegation.threads import blocking
from teachers_aid.errors import Refusal, ScopeError, TeachersAidError
from teachers_aid.models import Proposal
from teachers_aid.tools import Refused, Tool, ToolResult, schema

DELEGATE = "delegate_authoring"
MAX_TASK_CHARS = 100_000
_MAX_ANSWER_CHARS = 10_000


def for_parent(call: Callable[[Any], ToolResult], arguments: Any) -> ToolResult:
    """A parent may call from an event loop, and takes any error of ours as a refusal."""
    try:
        return blocking(call, arguments)
    except (Refusal, ScopeError) as error:
        return Refused(str(error))
    except TeachersAidError as error:
        # It may quote a file's name or words.
        return Refused("it could not be done.", quoted=str(error))


def delegating_tool(delegate: Callable[[Any], str]) -> Tool:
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
    parameters = schema.arguments({"task": task}, ["task"])
    return Tool(DELEGATE, description, parameters, partial(for_parent, call), None, proposes=True)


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
