"""One focused turn: the model sees one section, and writes its lesson and its questions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pydantic import BaseModel, Field, model_validator

from teachers_aid.agent.drafting.section_prompt import opening
from teachers_aid.agent.jobs.estimate import CHARS_PER_TOKEN
from teachers_aid.agent.jobs.work import Outcome, Reply, Work, fingerprint_of
from teachers_aid.agent.second_reading import UNCHECKED
from teachers_aid.agent.turn import ModelTurn, Request
from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.chat.tasks import Answer, Mend, WriteSection, Written
from teachers_aid.conf import get_config
from teachers_aid.course import Lesson, LessonLayout, QuestionLayout
from teachers_aid.course.lost_pictures import with_pictures_of
from teachers_aid.course.question import Question, as_flags
from teachers_aid.errors import Refusal
from teachers_aid.plan import Citation, Flag, SecondReading
from teachers_aid.quality import QuestionIndex, check_language, check_rewrite
from teachers_aid.reading import Passage
from teachers_aid.scope import Scope
from teachers_aid.storable import storable
from teachers_aid.tools import Recorded, Tool, schema
from teachers_aid.tools.citing import SourcePassages
from teachers_aid.tools.question_intake import (
    FEEDBACK,
    REQUIRED,
    call_for_rewrite,
    question_arguments,
    require_new,
    take_question,
)
from teachers_aid.translation import gettext

_TOKENS_PER_QUESTION = 220
# A model may give these though it is not offered them.
_UNASKED = frozenset({"ref", "reason", "quote", "objective", FEEDBACK})


class WrittenQuestion(BaseModel):
    question: Question
    citations: list[Citation]
    flags: list[Flag] = []
    # Which of its lesson's objectives it tests, counted from 1.
    objective: int | None = None
    # The step in which the model was asked to rewrite it, until it has had its chance.
    rewrite_asked: int | None = None
    second_reading: SecondReading = Field(default=UNCHECKED, exclude=True)


class SectionOutcome(Outcome):
    """What the model has given for a section so far. The later stages add the readings."""

    lesson: Lesson | None = None
    lesson_flags: list[Flag] = []
    lesson_reading: SecondReading = Field(default=UNCHECKED, exclude=True)
    questions: list[WrittenQuestion] = []

    @model_validator(mode="before")
    @classmethod
    def _read_first_format(cls, data: Any) -> Any:
        """That had a lesson by the host's columns, and flags from word rules that are gone."""
        if "ended" in data or not isinstance(data.get("lesson"), dict):
            return data
        layout = LessonLayout.of(get_catalog())
        return data | {
            "lesson": layout and layout.from_arguments(data["lesson"]),
            "lesson_flags": [],
        }


@dataclass(frozen=True)
class SectionTask(Work[SectionOutcome]):
    key: str
    title: str
    text: str
    # Empty where the text is no source, but only the item that is to be rewritten.
    passages: Sequence[tuple[str, Passage]] = field(repr=False)
    lesson: bool = False
    questions: int = 0
    brief: str = ""
    # The version to replace, with what a reviewer wants, or what a second reading objects to.
    note: str = ""
    earlier: str = ""
    objection: str = ""
    # Prompts that the course has already.
    asked: tuple[str, ...] = ()
    # Whether the lesson should teach all of the text.
    whole: bool = True
    # How the source has changed since the version to replace was written.
    changes: str = ""
    objectives: tuple[str, ...] = ()
    # The titles of the lessons before and after. A new one is no reason to write this again.
    neighbours: tuple[str, str] = ("", "")
    # So many of the questions, the last, are for the final exam.
    exam: int = 0
    # The number of questions is our guess, which the writer may find too high.
    may_ask_fewer: bool = False

    outcome_type = SectionOutcome

    @property
    def kind(self) -> type[WriteSection]:
        is_someones_lesson = self.changes and self.lesson and not self.whole
        return Mend if self.objection or is_someones_lesson else WriteSection

    @cached_property
    def fingerprint(self) -> str:
        first = self.key, self.title, self.text, self.lesson, self.questions, self.brief, self.note
        # Only where they are set, so that the work of a paused run is still found.
        more = self.earlier, self.objection, self.asked, self.changes, self.objectives, self.exam
        later = filter(None, more)
        return fingerprint_of(((*first, *later), sorted({name for name, _ in self.passages})))

    @property
    def reply_tokens(self) -> int:
        lesson = len(self.text) // CHARS_PER_TOKEN if self.lesson else 0
        return lesson + self.questions * _TOKENS_PER_QUESTION

    @property
    def source(self) -> str:
        """What a second reading gets."""
        return f"# {self.title}\n\n{self.text}" if self.passages else ""

    @property
    def wishes(self) -> str:
        """All that people have asked for, which may include another language."""
        return f"{self.brief}\n{self.note}".strip()

    def begin(self, scope: Scope, outcome: SectionOutcome) -> SectionWriter:
        return SectionWriter(self, scope, outcome)


class SectionWriter:
    """Its tools fill the outcome. The app adds that to the plan later, in the document's order."""

    def __init__(self, section: SectionTask, scope: Scope, outcome: SectionOutcome) -> None:
        self.section = section
        self.outcome = outcome
        self._scope = scope
        self._lessons = LessonLayout.of(get_catalog())
        self._questions = QuestionLayout.of(get_catalog())
        # A model that makes one call in each step needs two for an item that it must rewrite.
        allowed = max(get_config().MAX_STEPS, 2 * (section.lesson + section.questions))
        steps = max(allowed - outcome.usage.calls, 1)
        self._offered = self._tools()
        tools = list(self._offered.values())
        self.turn = ModelTurn(
            opening(section, self.task), tools, steps, is_complete=self._is_complete
        )

    @property
    def task(self) -> WriteSection:
        section, written = self.section, self.outcome.questions
        return section.kind(
            section.title,
            section.text,
            self._wants_lesson(),
            section.questions - len(written),
            tuple(self._questions.question.question_types) if self._questions else (),
            (*section.asked, *(each.question.prompt for each in written)),
            section.brief,
            section.earlier,
            section.objection or section.note or section.changes,
            section.objectives,
            section.neighbours,
            section.exam,
        )

    def request(self) -> Request:
        return self.turn.request()

    def receive(self, reply: Reply) -> None:
        outcome, turn = self.outcome, self.turn
        if isinstance(reply, Answer):
            self._take_answer(reply)
            return
        turn.receive(reply)
        outcome.finished = turn.finished
        if turn.finished and (missing := self._missing()):
            cause = turn.trouble or missing
            refusal = (
                gettext("Refused: %(cause)s") % {"cause": turn.refusal.message}
                if turn.refusal
                else ""
            )
            outcome.failure = storable(cause if turn.error else f"{cause} {refusal}".strip())

    def _take_answer(self, answer: Answer) -> None:
        """It passes the same checks as tool calls, and a question that fails them is let go."""
        written = answer if isinstance(answer, Written) else Written()
        if self._lessons and "lesson" in self._offered:
            self._offered["lesson"].call({self._lessons.body_column: written.lesson})
        for each in written.questions if "question" in self._offered else ():
            texts = {"prompt": each.prompt, "quote": each.quote, "explanation": each.explanation}
            answers = {"correct_answers": list(each.correct), "wrong_answers": list(each.wrong)}
            extras = {FEEDBACK: list(each.feedback), "objective": each.objective}
            self._offered["question"].call({**texts, **answers, **extras})
        self.outcome.finished = True
        if self._wants_lesson():
            self.outcome.failure = gettext("The model ended without writing the lesson.")

    def _missing(self) -> str:
        """Fewer questions than asked for is a model's fair answer to a thin section."""
        if self._wants_lesson():
            return gettext("The model ended without writing the lesson.")
        # The exam can take its questions from other lessons.
        own = self.section.questions - self.section.exam
        needed = self.section.questions if self.turn.error else min(own, 1)
        return (
            gettext("The model ended without writing its questions.")
            if len(self.outcome.questions) < needed
            else ""
        )

    def _tools(self) -> dict[str, Tool]:
        tools = {}
        if self._lessons and self._wants_lesson():
            content = self._lessons.content
            fixed = {*content.links, *content.slugs, content.roles.get("order")}
            fields = {k: v for k, v in schema.fields(content).items() if k not in fixed}
            named = self._lessons.place if content.name != "lesson" else content
            tools["lesson"] = self._tool(named, fields, [content.roles["body"]], self._take_lesson)
        if self._questions and self.section.questions:
            fields = question_arguments(self._questions)
            fields["quote"] = schema.text("Exact source words that settle it. Join places with …")
            if self.section.objectives:
                fields["objective"] = {
                    "type": "integer",
                    "description": "The one that it tests. Always give it.",
                }
            entity, advice = self._questions.question, self._questions.advice
            tools["question"] = self._tool(entity, fields, REQUIRED, self._take_question, advice)
        return tools

    def _tool(
        self, entity: Entity, fields: Any, required: list[str], handler: Any, advice: str = ""
    ) -> Tool:
        return Tool(
            schema.tool_name(entity),
            f"Propose a {entity.word}. {advice}".strip(),
            schema.arguments(fields, required),
            handler,
            self._scope,
            ignored=_UNASKED.difference(fields).union(entity.draft),
        )

    def _wants_lesson(self) -> bool:
        return self.section.lesson and self.outcome.lesson is None

    def _is_complete(self) -> bool:
        questions, step = self.outcome.questions, self.turn.usage.calls
        awaited = any(each.rewrite_asked == step for each in questions)
        is_short = len(questions) < self.section.questions and not self._has_chosen_fewer()
        return not (self._wants_lesson() or awaited or is_short)

    def _has_chosen_fewer(self) -> bool:
        """Unlike a model that makes one call in each reply, or whose question was refused."""
        first_calls = self.turn.messages[0].tool_calls
        is_whole_batch = len(first_calls) > 1 and self.turn.refusal is None
        return self.section.may_ask_fewer and is_whole_batch and bool(self.outcome.questions)

    def _take_lesson(self, arguments: dict[str, Any]) -> Recorded:
        assert self._lessons
        lesson = self._lessons.from_arguments(arguments)
        earlier, text = self.section.earlier, self.section.text
        lesson = replace(lesson, body=with_pictures_of(earlier or text, lesson.body, text))
        if self.outcome.lesson is not None:
            if lesson == self.outcome.lesson:
                return Recorded(repeat=True)
            raise Refusal("this section already has its lesson.")
        self.outcome.lesson = lesson
        source = f"{self.section.title}\n\n{self.section.text}"
        findings = check_rewrite(f"{source}\n\n{self.section.wishes}", lesson.body)
        if not self.section.wishes:
            findings += check_language("lesson", lesson.body, source)
        self.outcome.lesson_flags = as_flags(findings)
        return Recorded()

    def _take_question(self, arguments: dict[str, Any]) -> Recorded:
        assert self._questions
        source, wishes = self.section.text, bool(self.section.wishes)
        question, flags = take_question(self._questions, arguments, 0, source, may_translate=wishes)
        written, step = self.outcome.questions, self.turn.usage.calls
        old = self._rewritten_by(question, step)
        others = QuestionIndex()
        for each in written:
            if each is not old:
                others.add(each.question.prompt, each.question.correct)
        require_new(question, others)
        if old is None and len(written) >= self.section.questions:
            raise Refusal(f"this section already has its {self.section.questions} questions.")
        hint = str(arguments.get("quote", ""))
        citations = SourcePassages(self.section.passages).for_question(
            question.prompt, question.correct, hint
        )
        numbers = {str(number): number for number in range(1, len(self.section.objectives) + 1)}
        tested = numbers.get(str(arguments.get("objective")), 1 if len(numbers) == 1 else None)
        new = WrittenQuestion(question=question, citations=citations, flags=flags, objective=tested)
        if old:
            written[written.index(old)] = new
            return Recorded()
        written.append(new)
        if flags:
            new.rewrite_asked = step
            return Recorded(call_for_rewrite(flags))
        return Recorded()

    def _rewritten_by(self, question: Question, step: int) -> WrittenQuestion | None:
        """The flawed question of the step before that this one takes the place of."""
        awaited = [each for each in self.outcome.questions if each.rewrite_asked == step - 1]
        same = (each for each in awaited if each.question.prompt == question.prompt)
        return next(same, awaited[0] if awaited else None)
