import asyncio
import sys

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.db import connections

from teachers_aid import ChangePlan, Scope, Subagent, TeachersAid, TeachersAidError
from teachers_aid.runtimes.pydantic_ai import as_tool, as_tools
from teachers_aid.testing import ScriptedDriver, call, calls, say
from tests.runtimes.course_calls import CALLS, from_respond_to, operations

pytest.importorskip("pydantic_ai")

from pydantic_ai import Agent
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel


def parent(tools, batch):
    """An agent that makes these calls in one reply, and then repeats their answers."""

    def model(messages, info):
        if len(messages) == 1:
            return ModelResponse([ToolCallPart(name, arguments) for name, arguments in batch])
        return ModelResponse([TextPart("\n".join(part.content for part in messages[-1].parts))])

    return Agent(FunctionModel(model), tools=tools)


def subagent():
    batch = calls(*(call(name, **arguments) for name, arguments in CALLS))
    return Subagent(ScriptedDriver([batch, say("I drafted Welding.")]))


def delegating(turn):
    return parent([as_tool(turn.tool())], [("delegate_authoring", {"task": "Draft it."})])


def test_a_parent_in_a_view_delegates_and_gets_the_plan_of_respond_to(teacher, scope):
    with subagent().bind("chat-1", Scope.acting_for(teacher)) as turn:
        result = async_to_sync(delegating(turn).run)("I need a welding course.")

    assert "I drafted Welding." in result.output
    assert turn.proposal.status == "pending"
    assert operations(turn.proposal.plan) == from_respond_to(scope)


@pytest.mark.django_db(transaction=True)
def test_a_parent_delegates_from_run_sync(scope):
    with subagent().bind("chat-1", scope) as turn:
        delegating(turn).run_sync("I need a welding course.")
    # The tools ran on asgiref's shared thread, whose connection would outlive the test database.
    asyncio.run(sync_to_async(connections.close_all)())

    assert operations(turn.proposal.plan) == from_respond_to(scope)


@pytest.mark.django_db(transaction=True)
def test_an_async_parent_delegates(scope):
    async def main():
        async with subagent().bind("chat-1", scope) as turn:
            await delegating(turn).run("I need a welding course.")
        return turn

    assert operations(asyncio.run(main()).proposal.plan) == from_respond_to(scope)


def test_a_turns_own_tools_give_the_plan_of_respond_to(scope):
    with Subagent().bind("chat-1", scope) as turn:
        result = async_to_sync(parent(as_tools(turn.tools()), CALLS).run)("Draft it.")

    assert result.output.count("Refused:") == 1
    assert operations(turn.proposal.plan) == from_respond_to(scope)


def test_plain_tools_give_the_plan_of_respond_to(scope):
    plan = ChangePlan()

    async_to_sync(parent(as_tools(TeachersAid(scope).tools(plan)), CALLS).run)("Draft it.")

    assert operations(plan) == from_respond_to(scope)


def test_an_agent_that_outlives_its_turn_is_refused(scope):
    with subagent().bind("chat-1", scope) as turn:
        agent = delegating(turn)

    assert async_to_sync(agent.run)("Again.").output.startswith("Refused:")


def test_a_missing_extra_says_what_to_install(scope, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)

    with pytest.raises(TeachersAidError, match=r"teachers-aid\[pydantic-ai\]"):
        as_tools(TeachersAid(scope).tools(ChangePlan()))
