"""One turn of the free loop, in which the model chooses what to read and to propose."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from teachers_aid.agent.history import recent_turns
from teachers_aid.agent.prompts import plan_so_far, system_prompt
from teachers_aid.agent.result import Result
from teachers_aid.agent.turn import Turn, send
from teachers_aid.chat import ChatDriver, Message
from teachers_aid.chat.framing import untrusted
from teachers_aid.conf import get_config
from teachers_aid.errors import TeachersAidError
from teachers_aid.reading import AttachmentPipeline
from teachers_aid.tools import Desk, Tool, tools_for
from teachers_aid.validation import PlanBuilder

AdaptTools = Callable[[list[Tool]], Sequence[Tool]]


class Chat:
    """`messages` may end in the middle of a turn: the history of an unfinished Chat goes on."""

    def __init__(
        self,
        driver: ChatDriver,
        builder: PlanBuilder,
        messages: Sequence[Message],
        adapt_tools: AdaptTools = list,
    ) -> None:
        config = get_config()
        self._driver = driver
        self._desk = Desk(builder)
        pipeline = AttachmentPipeline(driver.native_mime_types())
        turns, forgotten = recent_turns(messages, pipeline, config.HISTORY_MAX_CHARS)
        if not turns:
            raise TeachersAidError("There is no message from the user to respond to.")
        current, so_far = turns[-1], turns[-1].messages[1:]
        current.messages = current.messages[:1]
        self._history = [message for turn in turns for message in turn.messages]
        opening = [message for turn in turns for message in turn.for_model(self._desk)]
        self._desk.notices += [notice for file, _ in current.files for notice in file.notices]
        prompt = system_prompt(builder.catalog, builder.scope)
        if forgotten:
            prompt += f"\n\n[TRUNCATED: {forgotten} earlier turns are not shown.]"
            self._desk.notices.append(
                "The conversation is long, so its oldest turns were left out."
            )
        if builder.plan.operations and (forgotten or len(turns) == 1) and not so_far:
            planned = untrusted(plan_so_far(builder.plan), "the plan")
            content = f"{opening[-1].content}\n\nThe plan already has:\n{planned}"
            opening[-1] = replace(opening[-1], content=content)
        tools = adapt_tools(tools_for(self._desk))
        self._turn = Turn(
            [Message.system(prompt), *opening], tools, config.MAX_STEPS, so_far=so_far
        )

    @property
    def finished(self) -> bool:
        return self._turn.finished

    def step(self) -> None:
        """Make one model call, and run the tools that it asks for."""
        self._turn.receive(send(self._driver, self._turn.request()))

    def result(self) -> Result:
        turn, plan = self._turn, self._desk.builder.plan
        kept = " What it had proposed is kept." if plan.operations else ""
        return Result(
            summary=turn.reply if turn.error is None else "",
            plan=plan,
            history=[*self._history, *turn.messages],
            usage=turn.usage,
            notices=[*([turn.trouble + kept] if turn.trouble else []), *self._desk.notices],
            error=turn.trouble,
        )
