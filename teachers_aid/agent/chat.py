"""One turn of the free loop, in which the model chooses what to read and to propose."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from teachers_aid.agent.chat_memo import Memo
from teachers_aid.agent.chat_reading import ChatReader
from teachers_aid.agent.history import recent_turns
from teachers_aid.agent.prompts import plan_so_far, step_limit, system_prompt
from teachers_aid.agent.result import Result
from teachers_aid.agent.turn import ModelTurn, send
from teachers_aid.chat import ChatDriver, Message
from teachers_aid.chat.framing import untrusted
from teachers_aid.conf import get_config
from teachers_aid.errors import RequestRejected, TeachersAidError
from teachers_aid.tools import Desk, Tool, tools_for
from teachers_aid.tools.handover import handover_tools
from teachers_aid.translation import gettext as _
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
        checker: Callable[[], ChatDriver] | None = None,
    ) -> None:
        self._driver = driver
        self._memo = Memo.resumed(builder)
        self._adapt_tools = adapt_tools
        self._checker = checker
        self._open(messages)

    @property
    def finished(self) -> bool:
        return self._turn.finished

    def step(self) -> None:
        """Make one model call, run the tools that it asks for, and have what they wrote read."""
        response = send(self._driver, self._turn.request())
        while isinstance(response, RequestRejected) and self._lighten(response):
            response = send(self._driver, self._turn.request())
        turn = self._turn
        turn.receive(response)
        objections, usage = self._reader.read()
        turn.usage += usage
        if turn.finished:
            self._desk.notices += self._reader.conclude()
            self._memo.leave()
        elif objections:
            turn.remark(objections)

    def result(self) -> Result:
        turn, plan = self._turn, self._desk.builder.plan
        troubles = [turn.trouble] if turn.trouble else []
        if troubles and plan.operations:
            troubles.append(_("What the model had proposed is kept."))
        return Result(
            summary=turn.reply if turn.error is None else "",
            plan=plan,
            history=self._history(),
            usage=turn.usage,
            notices=[*troubles, *self._desk.notices],
            error=turn.trouble,
            adaptations=list(self._desk.adaptations.values()),
        )

    def _history(self) -> list[Message]:
        return [*(each for turn in self._turns for each in turn.messages), *self._turn.messages]

    def _open(self, messages: Sequence[Message]) -> None:
        config, builder = get_config(), self._memo.builder
        turns, forgotten = recent_turns(messages, self._driver, config.HISTORY_MAX_CHARS)
        if not turns:
            raise TeachersAidError("There is no message from the user to respond to.")
        self._turns, self._desk = turns, Desk(builder, self._memo.index)
        self._desk.said = [turn.opening.content for turn in turns]
        self._reader = ChatReader(self._desk, self._checker)
        current = turns[-1]
        so_far, current.replies = current.replies, []
        self._desk.notices += [notice for file in current.files for notice in file.shown.notices]
        prompt = system_prompt(builder.catalog, builder.scope)
        prompt += f"\n\n{step_limit(config.MAX_STEPS)}"
        if forgotten:
            prompt += f"\n\n[TRUNCATED: {forgotten} earlier turns are not shown.]"
            self._desk.notices.append(
                _("The conversation is long, so its oldest turns were left out.")
            )
        unseen = forgotten or (len(turns) == 1 and not so_far)
        if builder.plan.operations and unseen and not any(turn.has("told") for turn in turns):
            planned = untrusted(plan_so_far(builder.plan), "the plan")
            current.add("told", f"The plan already has:\n{planned}")
        opening = [Message.system(prompt)]
        for turn in turns:
            opening += [turn.for_model(self._desk), *turn.replies]
        tools = self._adapt_tools([*tools_for(self._desk), *handover_tools(self._desk)])
        self._turn = ModelTurn(opening, tools, config.MAX_STEPS, so_far=so_far)

    def _lighten(self, rejection: RequestRejected) -> bool:
        """Limits differ and change, and one that we did not know must not end the conversation."""
        if any(file.shown.native for turn in self._turns for file in turn.files):
            self._turns[-1].add("as_text")
        elif rejection.too_long and len(self._turns) > 1:
            self._turns[-1].add("starts_here")
        else:
            return False
        usage, desk = self._turn.usage, self._desk
        self._open(self._history())
        self._turn.usage = usage
        self._desk.notices += desk.notices
        self._desk.adaptations = desk.adaptations
        return True
