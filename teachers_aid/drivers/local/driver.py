from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from teachers_aid.chat import ChatResponse, Message, ToolDefinition
from teachers_aid.chat.tasks import (
    AdaptTexts,
    Answer,
    DesignCourse,
    Mend,
    ReadBrief,
    ReadLesson,
    ReadQuestions,
    Task,
    WriteSection,
)
from teachers_aid.drivers.local import conversation
from teachers_aid.drivers.local.models import Model, model_named, model_that_fits
from teachers_aid.drivers.local.questions import endings_in
from teachers_aid.drivers.local.reader import read_questions
from teachers_aid.drivers.local.runtime import Session
from teachers_aid.drivers.local.writer import write_section


class LocalDriver:
    """Needs no key and no server. Without `model`, it takes the largest that memory allows."""

    # One call keeps every core busy.
    max_workers = 1
    # These models are too small to design a course, to judge or adapt a lesson, or to act on a
    # reason.
    declines = (AdaptTexts, DesignCourse, Mend, ReadBrief, ReadLesson)

    def __init__(self, model: str | None = None) -> None:
        self._named = model_named(model) if model else None

    @property
    def model(self) -> Model:
        return self._named or model_that_fits()

    @property
    def description(self) -> str:
        return str(self.model)

    def most_questions(self, title: str, text: str) -> int:
        return len(endings_in(title, text))

    def perform(self, task: Task) -> Answer | None:
        session = Session(self.model)
        answer: Answer
        if isinstance(task, WriteSection):
            answer = write_section(session, task)
        elif isinstance(task, ReadQuestions):
            answer = read_questions(session, task)
        else:
            return None
        return replace(answer, usage=session.usage)

    def send(
        self, messages: Sequence[Message], tools: Sequence[ToolDefinition] = ()
    ) -> ChatResponse:
        """Each reply is text, or one tool call."""
        session = Session(self.model)
        return replace(conversation.reply(session, messages, tools), usage=session.usage)

    def native_mime_types(self) -> Sequence[str]:
        return ()

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float:
        return 0.0
