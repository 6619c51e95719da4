"""Work that a model does by filling in one tool's arguments, with one chance to correct them."""

from __future__ import annotations

import json
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from teachers_aid.agent.jobs.work import Outcome, Reply, Work, Worker, fingerprint_of
from teachers_aid.agent.turn import ModelTurn
from teachers_aid.chat import Message, ToolDefinition, Usage
from teachers_aid.chat.tasks import Answer, Task
from teachers_aid.errors import Refusal
from teachers_aid.scope import Scope
from teachers_aid.storable import storable, storable_json
from teachers_aid.tools import Recorded, Tool
from teachers_aid.tools.schema import Schema
from teachers_aid.translation import gettext as _

_MAX_STEPS = 2

Given = TypeVar("Given", bound=Answer)


class Filled(Outcome):
    # The last one that could be used, as JSON.
    answer: dict[str, Any] | None = None


@dataclass(frozen=True)
class Form(Work[Filled], Generic[Given]):
    task: Any

    outcome_type = Filled
    answers: ClassVar[TypeAdapter[Any]]

    @property
    def kind(self) -> type[Task]:
        return type(self.task)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.task)

    def begin(self, scope: Scope, outcome: Filled) -> Worker:
        return _Filler(self, scope, outcome)

    def answer_in(self, outcome: Filled) -> Given | None:
        has_one = outcome.finished and outcome.answer is not None
        return self.answers.validate_python(outcome.answer) if has_one else None

    @abstractmethod
    def opening(self) -> list[Message]: ...

    @abstractmethod
    def tool(self) -> ToolDefinition:
        """Its arguments are the answer's fields."""

    @abstractmethod
    def mended(self, answer: Given) -> tuple[Given, list[str]]:
        """Fit to use, and what the model had better put right. Raises Refusal."""


class _Filler:
    def __init__(self, form: Form[Any], scope: Scope, outcome: Filled) -> None:
        self._form, self._outcome, self.task = form, outcome, form.task
        self._is_sound = False
        stated = form.tool()
        tool = Tool(stated.name, stated.description, stated.parameters, self._take_call, scope)
        steps = max(_MAX_STEPS - outcome.usage.calls, 1)
        self._turn = ModelTurn(form.opening(), [tool], steps, is_complete=lambda: self._is_sound)
        self.request = self._turn.request

    def receive(self, reply: Reply) -> None:
        turn, outcome = self._turn, self._outcome
        if isinstance(reply, Answer):
            with suppress(Refusal, ValidationError):
                self._take(self._form.answers.validate_python(reply))
        else:
            turn.receive(reply)
        outcome.finished = turn.finished or isinstance(reply, Answer)
        if outcome.finished and outcome.answer is None:
            has_no_reply = turn.trouble and (turn.error or not turn.refusal)
            unusable = _("The model did not answer in the form that was asked for.")
            outcome.failure = storable(turn.trouble) if has_no_reply else unusable

    def _take_call(self, arguments: Mapping[str, Any]) -> Recorded:
        given = _as_meant(arguments, self._form.tool().parameters)
        try:
            answer = self._form.answers.validate_python(storable_json(given))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors()[:5])
            raise Refusal(" ".join(faults)) from None
        if advice := self._take(answer):
            raise Refusal(f"{' '.join(advice)} Send all of it again.")
        self._is_sound = True
        return Recorded()

    def _take(self, answer: Answer) -> list[str]:
        answer, advice = self._form.mended(replace(answer, usage=Usage()))
        self._outcome.answer = storable_json(self._form.answers.dump_python(answer, mode="json"))
        return advice


def _as_meant(value: Any, schema: Schema) -> Any:
    """Models also send nulls, a list as JSON text, and one item for a list of one."""
    if schema["type"] == "array":
        with suppress(TypeError, ValueError, RecursionError):
            value = json.loads(value)
        items = value if isinstance(value, list) else [value]
        return [_as_meant(item, schema["items"]) for item in items if item is not None]
    if schema["type"] == "object" and isinstance(value, Mapping):
        known = schema["properties"]
        return {k: _as_meant(v, known[k]) for k, v in value.items() if k in known and v is not None}
    return value
