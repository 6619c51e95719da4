"""One focused turn: the model sees one section, and writes its lesson and its questions."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from teachers_aid.agent.prompts import section_prompt
from teachers_aid.agent.turn import Turn
from teachers_aid.catalog import Entity, EntityCatalog
from teachers_aid.chat import Message, Usage
from teachers_aid.chat.framing import untrusted
from teachers_aid.conf import get_config
from teachers_aid.course import Lesson, LessonLayout, QuestionLayout
from teachers_aid.course.question import Question, as_flags
from teachers_aid.errors import Refusal
from teachers_aid.plan import Citation, Flag
from teachers_aid.quality import QuestionIndex, check_rewrite
from teachers_aid.reading import Passage
from teachers_aid.scope import Scope
from teachers_aid.storable import storable
from teachers_aid.tools import Recorded, Tool, schema
from teachers_aid.tools.citing import Sources


@dataclass(frozen=True)
class SectionTask:
    key: str
    title: str
    text: str
    passages: Sequence[tuple[str, Passage]] = field(repr=False)
    lesson: bool = False
    questions: int = 0
    brief: str = ""
    # What a reviewer wants done differently, and the version that they saw.
    note: str = ""
    earlier: str = ""

    @property
    def fingerprint(self) -> str:
        asked = (
            self.key,
            self.title,
            self.text,
            self.lesson,
            self.questions,
            self.brief,
            self.note,
        )
        sources = sorted({name for name, _ in self.passages})
        return hashlib.sha256(ascii((asked, sources)).encode()).hexdigest()


class WrittenQuestion(BaseModel):
    question: Question
    citations: list[Citation]
    flags: list[Flag] = []
    reason: str = ""
    # The step in which the model was asked to rewrite it, until it has had its chance.
    rewrite_asked: int | None = None


class SectionOutcome(BaseModel):
    """What the model has given for a section so far."""

    lesson: Lesson | None = None
    lesson_reason: str = ""
    lesson_flags: list[Flag] = []
    questions: list[WrittenQuestion] = []
    usage: Usage = Usage()
    finished: bool = False
    failure: str = ""


class SectionWriter:
    """Its tools fill the outcome. The app adds that to the plan later, in the document's order."""

    def __init__(
        self, task: SectionTask, catalog: EntityCatalog, scope: Scope, outcome: SectionOutcome
    ) -> None:
        self.task = task
        self.outcome = outcome
        self._scope = scope
        self._lessons = LessonLayout.of(catalog)
        self._questions = QuestionLayout.of(catalog)
        self._earlier_usage = outcome.usage
        # A model that makes one call in each step needs two for an item that it must rewrite.
        allowed = max(get_config().MAX_STEPS, 2 * (task.lesson + task.questions))
        steps = max(allowed - outcome.usage.calls, 1)
        self.turn = Turn(self._opening(), self._tools(), steps, is_complete=self._is_complete)

    def settle(self) -> SectionOutcome:
        """Bring the outcome up to date with the turn, finished or not."""
        outcome, turn = self.outcome, self.turn
        outcome.usage = self._earlier_usage + turn.usage
        outcome.finished = turn.finished
        if turn.finished and (missing := self._missing()):
            cause = turn.trouble or f"The model ended without writing {missing}."
            refusal = f"Refused: {turn.refusal.message}" if turn.refusal else ""
            outcome.failure = storable(cause if turn.error else f"{cause} {refusal}".strip())
        return outcome

    def _missing(self) -> str:
        """Fewer questions than asked for is a model's fair answer to a thin section."""
        if self.task.lesson and self.outcome.lesson is None:
            return "the lesson"
        needed = self.task.questions if self.turn.error else min(self.task.questions, 1)
        return "its questions" if len(self.outcome.questions) < needed else ""

    def _opening(self) -> list[Message]:
        task, outcome = self.task, self.outcome
        source = task.passages[0][0] if task.passages else "the file"
        parts = [untrusted(f"# {task.title}\n\n{task.text}", source)]
        wanted = []
        if self._wants_lesson():
            wanted.append("Rewrite this section as one clear lesson, without its title.")
        if count := task.questions - len(outcome.questions):
            wanted.append(f"Write {count} question{'s' * (count != 1)} about it.")
        if written := "\n".join(each.question.prompt for each in outcome.questions):
            parts.append(f"These are already asked:\n{untrusted(written, 'earlier questions')}")
        if task.earlier:
            parts.append(f"This is the version to replace:\n{untrusted(task.earlier, 'the plan')}")
        if task.note:
            wanted.append(f"The reviewer asks: {task.note}")
        if task.brief:
            wanted.append(f"The teacher's brief: {task.brief}")
        return [Message.system(section_prompt()), Message.user("\n\n".join([*parts, *wanted]))]

    def _tools(self) -> list[Tool]:
        tools = []
        if self._lessons and self._wants_lesson():
            content = self._lessons.content
            fixed = {*content.links, *content.slugs, content.roles.get("order")}
            fields = {k: v for k, v in schema.fields(content).items() if k not in fixed}
            named = self._lessons.place if content.name != "lesson" else content
            tools.append(self._tool(named, fields, [content.roles["body"]], self._take_lesson))
        if self._questions and self.task.questions:
            fields = schema.question_arguments(list(self._questions.question.question_types))
            required = ["prompt", "correct_answers"]
            tools.append(
                self._tool(self._questions.question, fields, required, self._take_question)
            )
        return tools

    def _tool(self, entity: Entity, fields: Any, required: list[str], handler: Any) -> Tool:
        return Tool(
            schema.tool_name(entity),
            f"Propose a {entity.word} for this section.",
            schema.arguments(schema.NOTES | fields, required),
            handler,
            self._scope,
            ignored=frozenset(entity.draft),
        )

    def _wants_lesson(self) -> bool:
        return self.task.lesson and self.outcome.lesson is None

    def _is_complete(self) -> bool:
        questions, step = self.outcome.questions, self.turn.usage.calls
        awaited = any(each.rewrite_asked == step for each in questions)
        return not (self._wants_lesson() or awaited or len(questions) < self.task.questions)

    def _take_lesson(self, arguments: dict[str, Any]) -> Recorded:
        assert self._lessons
        lesson = self._lessons.from_arguments(arguments)
        if self.outcome.lesson is not None:
            if lesson == self.outcome.lesson:
                return Recorded(repeat=True)
            raise Refusal("this section already has its lesson.")
        self.outcome.lesson = lesson
        self.outcome.lesson_flags = as_flags(check_rewrite(self.task.text, lesson.body))
        self.outcome.lesson_reason = storable(str(arguments.get("reason", "")))
        return Recorded()

    def _take_question(self, arguments: dict[str, Any]) -> Recorded:
        assert self._questions
        types = list(self._questions.question.question_types)
        question = Question.from_arguments(arguments, types).ordered(0)
        flags = question.require_whole()
        self._questions.require_storable(question)
        written, step = self.outcome.questions, self.turn.usage.calls
        old = self._rewritten_by(question, step)
        others = QuestionIndex()
        for each in written:
            if each is not old:
                others.add(each.question.prompt, each.question.correct)
        if others.duplicate_of(question.prompt, question.correct):
            raise Refusal("that is already asked. Ask about another fact.")
        if old is None and len(written) >= self.task.questions:
            raise Refusal(f"this section already has its {self.task.questions} questions.")
        hint = str(arguments.get("quote", ""))
        citations = Sources(self.task.passages).for_question(
            question.prompt, question.correct, hint
        )
        reason = storable(str(arguments.get("reason", "")))
        new = WrittenQuestion(question=question, citations=citations, flags=flags, reason=reason)
        if old:
            written[written.index(old)] = new
            return Recorded()
        written.append(new)
        if flaws := " ".join(flag.message for flag in flags):
            new.rewrite_asked = step
            return Recorded(f"it is flawed. {flaws} Call again, once, with it rewritten.")
        return Recorded()

    def _rewritten_by(self, question: Question, step: int) -> WrittenQuestion | None:
        """The flawed question of the step before that this one takes the place of."""
        awaited = [each for each in self.outcome.questions if each.rewrite_asked == step - 1]
        same = (each for each in awaited if each.question.prompt == question.prompt)
        return next(same, awaited[0] if awaited else None)
