"""What the tools look up in a growing plan, so that no call has to go through all of it."""

from __future__ import annotations

from collections import defaultdict
from typing import Self

from teachers_aid.course import QuestionLayout
from teachers_aid.course.proposed_questions import values_after
from teachers_aid.plan import ChangeOperation, ChangePlan


class PlanIndex:
    def __init__(self, plan: ChangePlan, layout: QuestionLayout | None) -> None:
        self._plan = plan
        self._layout = layout
        self._count = 0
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

    def _start(self) -> None:
        self._count = 0
        # By the key of its lead.
        self.items: dict[str, list[ChangeOperation]] = defaultdict(list)
        self.by_key: dict[str, ChangeOperation] = {}
        self.by_ref: dict[str, ChangeOperation] = {}
        # The leads that one call has recorded: their keys differ after a hyphen.
        self.by_call: dict[str, list[ChangeOperation]] = defaultdict(list)
        self.new_questions: list[ChangeOperation] = []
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
            id = f"${operation.ref}" if operation.action == "create" else operation.id
            self.about_question[str(id)][item] = None
        elif layout.option and operation.entity == layout.option.name and not operation.part_of:
            self.about_question[str(values_after(operation).get(layout.option_link))][item] = None
        elif operation.action == "detach" and operation.entity == layout.holder.name:
            self.about_question[str(operation.target)][item] = None
