"""One lesson or one question written again, as a reviewer's note asks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from teachers_aid.agent.drafting.section import (
    SectionOutcome,
    SectionTask,
    SectionWriter,
    WrittenQuestion,
)
from teachers_aid.agent.turn import send
from teachers_aid.catalog import get_catalog
from teachers_aid.chat import ChatDriver
from teachers_aid.course import Lesson, Question
from teachers_aid.errors import DriverError
from teachers_aid.reading import Passage
from teachers_aid.scope import Scope


@dataclass(frozen=True)
class Origin:
    """The text that an item was written from. It is empty for an item that has no source."""

    text: str = ""
    passages: Sequence[tuple[str, Passage]] = field(default=(), repr=False)
    brief: str = ""


class Rewriter:
    """Raises DriverError where the model gives nothing that can be used."""

    def __init__(self, driver: ChatDriver, scope: Scope, origin: Origin, note: str) -> None:
        self._driver = driver
        self._scope = scope
        self._origin = origin
        self._note = note

    def lesson(self, title: str, body: str) -> Lesson:
        lesson = self._write(title, body, lesson=True).lesson
        assert lesson is not None
        return lesson

    def question(self, question: Question) -> WrittenQuestion:
        answers = (f"{'Right' if right else 'Wrong'}: {text}" for text, right in question.options)
        earlier = "\n".join([question.prompt, *answers, question.explanation]).strip()
        return self._write("Source", earlier, questions=1).questions[0]

    def _write(self, title: str, earlier: str, **wanted: Any) -> SectionOutcome:
        origin = self._origin
        task = SectionTask(
            "rewrite",
            title,
            origin.text or earlier,
            origin.passages,
            brief=origin.brief,
            note=self._note,
            earlier=earlier,
            **wanted,
        )
        writer = SectionWriter(task, get_catalog(), self._scope, SectionOutcome())
        while not writer.turn.finished:
            writer.turn.receive(send(self._driver, writer.turn.request()))
        outcome = writer.settle()
        if outcome.failure:
            raise DriverError(outcome.failure)
        return outcome
