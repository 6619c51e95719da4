"""Puts a teacher's sheet of questions into a plan exactly as typed, with no model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from teachers_aid.course.builder import CourseBuilder
from teachers_aid.course.placing import Containers
from teachers_aid.course.question import Question
from teachers_aid.course.question_layout import QuestionLayout
from teachers_aid.course.stored_questions import StoredQuestion, StoredQuestions
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, Citation
from teachers_aid.reading.questions import QuestionSheet, SheetQuestion
from teachers_aid.validation import PlanBuilder


@dataclass
class ImportReport:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    # A sentence for each row that is not in the plan, with its number.
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = f"{self.added} new, {self.changed} changed and {self.unchanged} unchanged"
        failed = f" {len(self.problems)} could not be imported." if self.problems else ""
        return f"Questions: {counts}.{failed}"


class Importer:
    def __init__(
        self,
        builder: PlanBuilder,
        layout: QuestionLayout,
        sheet: QuestionSheet,
        parts: CourseBuilder | None = None,
    ) -> None:
        self._parts = parts or CourseBuilder(builder)
        self._builder = builder
        self._layout = layout
        self._sheet = sheet
        self._stored = StoredQuestions(builder, layout)
        self.report = ImportReport(problems=list(sheet.problems))

    def into(self, holder_id: Any) -> ImportReport:
        """Import the whole sheet. A question that the test already has is matched by its prompt."""
        holder = self._builder.checker.projection.find(self._layout.holder, holder_id)
        waiting: dict[str, list[StoredQuestion]] = defaultdict(list)
        for stored in self._stored.in_holder(holder.pk) if holder.instance else ():
            waiting[_fold(stored.question.prompt)].append(stored)
        # Exact matches go first, as two questions may share a prompt.
        others = [item for item in self._sheet if not self._take_same(item, waiting)]
        self.report.unchanged = len(self._sheet) - len(others)
        for item in others:
            namesakes = waiting[_fold(item.prompt)]
            self.add(item, {self._layout.holder: holder.id}, namesakes.pop() if namesakes else None)
        return self.report

    def add(
        self,
        item: SheetQuestion,
        containers: Containers,
        old: StoredQuestion | None = None,
    ) -> None:
        question = _as_question(item)
        if not item.has_order:
            question = question.ordered(self.report.added + self.report.changed)
        try:
            if old and not old.in_use:
                explanation = question.explanation or old.question.explanation
                operations = self._stored.rewrite(old, replace(question, explanation=explanation))
            else:
                operations = self._parts.question_item(question, containers)
            lead = self._record(item, question, operations)
        except Refusal as refusal:
            self.report.problems.append(f"{self._sheet.name}, {item.location}: {refusal}")
            return
        if lead is None:
            self.report.unchanged += 1
        elif old is None:
            self.report.added += 1
        else:
            self.report.changed += 1
            if old.in_use:
                retire(self._builder, self._stored, old, containers[self._layout.holder], lead.key)

    def _record(
        self, item: SheetQuestion, question: Question, operations: Sequence[ChangeOperation]
    ) -> ChangeOperation | None:
        if not operations:
            return None
        operations[0].flags += question.flags()
        operations[0].citations = [Citation(self._sheet.name, str(item.location), item.prompt)]
        return self._builder.add(*operations)[0]

    def _take_same(self, item: SheetQuestion, waiting: dict[str, list[StoredQuestion]]) -> bool:
        namesakes = waiting[_fold(item.prompt)]
        same = next((old for old in namesakes if self._is_same(item, old.question)), None)
        if same:
            namesakes.remove(same)
        return same is not None

    def _is_same(self, item: SheetQuestion, old: Question) -> bool:
        entity, new = self._layout.question, _as_question(item)
        keeps_explanation = self._layout.keeps_explanation and bool(new.explanation)
        return (
            old.prompt == new.prompt
            and sorted(old.options) == sorted(new.options)
            and entity.question_types.get(old.type) == entity.question_types.get(new.type)
            and (not keeps_explanation or old.explanation == new.explanation)
        )


def retire(
    builder: PlanBuilder, questions: StoredQuestions, old: StoredQuestion, holder_id: Any, lead: str
) -> None:
    """Take a question that is in use out of its test, or else ask a person to."""
    if unlink := questions.unlink(old, holder_id):
        unlink.part_of = lead
        unlink.reason = "It is out of date. It is kept, because it is in use."
        with suppress(Refusal):
            builder.add(unlink)
            return
    builder.plan.needs_action.append(
        f"The {old.row.entity.word} “{old.row.label}” (id {old.row.id}) is out of date. Learners "
        "have answered it, so it stays as it is: take it out of use yourself."
    )


def _as_question(item: SheetQuestion) -> Question:
    options = tuple((text, text in item.correct) for text in item.options)
    return Question(item.prompt, item.type, options, item.explanation)


def _fold(prompt: str) -> str:
    return " ".join(prompt.casefold().split())
