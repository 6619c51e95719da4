"""One lesson or one question written again, as a reviewer's note asks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from teachers_aid.agent.drafting.section import (
    SectionOutcome,
    SectionTask,
    WrittenQuestion,
)
from teachers_aid.agent.drafting.stages import spelled_out, write_section
from teachers_aid.agent.jobs.runner import Models, run_now
from teachers_aid.chat import ChatDriver
from teachers_aid.course import Question
from teachers_aid.errors import DriverError
from teachers_aid.reading import Passage
from teachers_aid.scope import Scope
from teachers_aid.translation import gettext as _


@dataclass(frozen=True)
class Origin:
    """The text that an item was written from. It is empty for an item that has no source."""

    text: str = ""
    passages: Sequence[tuple[str, Passage]] = field(default=(), repr=False)
    brief: str = ""
    # Whether a lesson should teach all of it.
    whole: bool = True


class Rewriter:
    """What it gives has had its second reading.

    Raises DriverError where the model gives nothing that can be used.
    """

    def __init__(self, driver: ChatDriver, scope: Scope, origin: Origin, note: str) -> None:
        self._models = Models.around(lambda: driver)
        self._scope = scope
        self._origin = origin
        self._note = note

    def lesson(self, title: str, body: str) -> SectionOutcome:
        """With its `lesson`, `lesson_flags` and `lesson_reading`."""
        return self._write(title, body, lesson=True)

    def question(self, question: Question) -> WrittenQuestion:
        return self._write("Source", spelled_out(question), questions=1).questions[0]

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
            whole=origin.whole,
            **wanted,
        )
        outcome: SectionOutcome = run_now(self._scope, self._models, partial(write_section, task))[
            0
        ]
        if outcome.failure or not (outcome.lesson or outcome.questions):
            raise DriverError(outcome.failure or _("The model could not write another version."))
        return outcome
