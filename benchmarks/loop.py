"""Our CPU time for a loop step with 10 tool calls, beside pydantic-ai's for the same calls.

    python benchmarks/loop.py

Both loops get the same tool objects, and a model that answers at once: one reply with 10 calls,
then a closing reply. Only the run is timed on pydantic-ai's side; its agent is built beforehand.
The two alternate, and each figure is the median of the rounds.
"""

import asyncio
import statistics
from collections.abc import Callable, Sequence
from typing import Any

import harness

harness.set_up()

from asgiref.sync import async_to_sync
from pydantic_ai import Agent
from pydantic_ai import Tool as TheirTool
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from teachers_aid import ChangePlan, Message, Scope, TeachersAid
from teachers_aid.runtimes.pydantic_ai import as_tools
from teachers_aid.testing import ScriptedDriver, call, calls, say

ROUNDS = 200
CALLS = [
    ("propose_course", {"title": "Welding", "ref": "c1"}),
    ("propose_module", {"course_id": "$c1", "title": "Gas", "ref": "m1"}),
    *(
        ("propose_lesson", {"module_id": "$m1", "title": f"Lesson {n}", "body": "Close it. " * 50})
        for n in range(8)
    ),
]


async def their_model(messages: Sequence[Any], info: Any) -> ModelResponse:
    if len(messages) == 1:
        return ModelResponse([ToolCallPart(name, arguments) for name, arguments in CALLS])
    return ModelResponse([TextPart("Done.")])


def ours() -> float:
    """All of respond_to(): it also builds the tools and the prompt."""
    plan, batch = ChangePlan(), calls(*(call(name, **arguments) for name, arguments in CALLS))
    aid = TeachersAid(Scope.system(), ScriptedDriver([batch, say("Done.")]))
    seconds = harness.cpu_seconds(lambda: aid.respond_to(Message.user("Draft it."), plan=plan))
    assert len(plan.operations) == len(CALLS)
    return seconds


def theirs() -> float:
    plan = ChangePlan()
    tools = as_tools(TeachersAid(Scope.system()).tools(plan))
    agent = Agent(FunctionModel(their_model), tools=tools)
    seconds = harness.cpu_seconds(lambda: async_to_sync(agent.run)("Draft it."))
    assert len(plan.operations) == len(CALLS)
    return seconds


def theirs_with_empty_tools(loop: asyncio.AbstractEventLoop) -> float:
    """The hardest comparison: their tools do no work and change no thread, and ours still do."""

    async def nothing(**arguments: Any) -> str:
        return "Recorded."

    tools = [
        TheirTool.from_schema(nothing, tool.name, tool.description, tool.parameters)
        for tool in TeachersAid(Scope.system()).tools(ChangePlan())
    ]
    agent = Agent(FunctionModel(their_model), tools=tools)
    return harness.cpu_seconds(lambda: loop.run_until_complete(agent.run("Draft it.")))


def main() -> None:
    with harness.database(), asyncio.Runner() as runner:
        sides: dict[str, Callable[[], float]] = {
            "teachers-aid": ours,
            "pydantic-ai, the same tools": theirs,
            "pydantic-ai, empty tools": lambda: theirs_with_empty_tools(runner.get_loop()),
        }
        rounds = [[measure() for measure in sides.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, seconds in zip(sides, medians, strict=True):
        print(f"{name:30}{seconds * 1000:7.2f} ms   ours is {medians[0] / seconds:.2f}x")


if __name__ == "__main__":
    main()
