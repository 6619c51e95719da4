"""What the tools look up in a growing plan, so that no call has to go through all of it."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, Self

from teachers_aid.catalog.links import column_to
from teachers_aid.course import QuestionLayout
from teachers_aid.course.proposed_questions import is_answer
from teachers_aid.plan import ChangeOperation
from teachers_aid.quality import QuestionIndex
from teachers_aid.validation import PlanBuilder


class PlanIndex:
    def __init__(self, builder: PlanBuilder) -> None:
        self._plan = builder.plan
        self._layout = QuestionLayout.of(builder.catalog)
        self._count = self._questions_read = 0
        self._last: ChangeOperation | None = None
        self._start()

    def current(self) -> Self:
        """Whatever replaces or drops an item moves the last operation, so that tells."""
        operations, seen = self._plan.operations, self._count
        if seen and (len(operations) < seen or operations[seen - 1] is not self._last):
            self._start()
        for operation in operations[self._count :]:
            self._take(operation)
        self._count, self._last = len(operations), operations[-1] if operations else None
        return self

    def asked_in(self, holder: Any) -> QuestionIndex:
        """The plan's new questions in one test."""
        self._read_questions()
        return self._asked[str(holder)]

    def ref_of(self, holder: Any, prompt: str) -> str:
        self._read_questions()
        return self._by_prompt.get((str(holder), prompt), "")

    def _read_questions(self) -> None:
        layout = self._layout
        assert layout
        for lead in self.new_questions[self._questions_read :]:
            item = self.items[lead.part_of or lead.key]
            holder = lead.attributes.get(column_to(layout.question, layout.holder) or "")
            for link in (operation for operation in item if operation.action == "attach"):
                holder = link.target if link.id == f"${lead.ref}" else link.id
            options = [op.attributes for op in item if is_answer(layout, lead, op)]
            question = layout.read(lead.attributes, options)
            self._asked[str(holder)].add(question.prompt, question.correct)
            self._by_prompt[str(holder), question.prompt] = lead.ref or ""
        self._questions_read = len(self.new_questions)

    def _start(self) -> None:
        self._count = 0
        # By the key of its lead.
        self.items: dict[str, list[ChangeOperation]] = defaultdict(list)
        self.by_key: dict[str, ChangeOperation] = {}
        self.by_ref: dict[str, ChangeOperation] = {}
        # The leads that one call has recorded: their keys differ after a hyphen.
        self.by_call: dict[str, list[ChangeOperation]] = defaultdict(list)
        self.new_questions: list[ChangeOperation] = []
        self._questions_read = 0
        self._asked: dict[str, QuestionIndex] = defaultdict(QuestionIndex)
        self._by_prompt: dict[tuple[str, str], str] = {}
        # By a question's id or "$ref": the keys of the items that make, change or unlink it.
        self.about_question: dict[str, dict[str, None]] = defaultdict(dict)

    def _take(self, operation: ChangeOperation) -> None:
        item = operation.part_of or operation.key
        self.items[item].append(operation)
        self.by_key[operation.key] = operation
        if operation.ref:
            self.by_ref[operation.ref] = operation
        if not operation.part_of:
            self.by_call[operation.key.partition("-")[0]].append(operation)
        layout = self._layout
        if layout is None:
            return
        if operation.entity == layout.question.name:
            if operation.action == "create":
                self.new_questions.append(operation)
            self.about_question[str(operation.row_id)][item] = None
        elif layout.option and operation.entity == layout.option.name and not operation.part_of:
            self.about_question[str(operation.values_after.get(layout.option_link))][item] = None
        elif operation.action == "detach" and operation.entity == layout.holder.name:
            self.about_question[str(operation.target)][item] = None
