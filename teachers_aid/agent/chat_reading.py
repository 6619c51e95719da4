"""The second reading of what a chat writes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from teachers_aid.agent.drafting.stages import objection_to
from teachers_aid.agent.second_reading import Item, LessonItem, QuestionItem, read_now
from teachers_aid.agent.second_reading.account import counted, leave_out_objected
from teachers_aid.agent.second_reading.source_index import SourceIndex
from teachers_aid.catalog import get_catalog
from teachers_aid.chat import ChatDriver, Usage
from teachers_aid.chat.framing import untrusted
from teachers_aid.course import Question
from teachers_aid.plan import ChangeOperation, ChangePlan
from teachers_aid.tools import Desk
from teachers_aid.tools.desk import UnreadItem
from teachers_aid.tools.plan_index import PlanIndex
from teachers_aid.translation import gettext as _

_ADVICE = (
    "Put each right by the source, once: call again for a question with `replaces`, and use "
    "propose_update for a lesson. A question that stays disputed is left out of the plan."
)


def leave_out_disputed(plan: ChangePlan, index: PlanIndex) -> None:
    """Each such question with the changes to its options, which mean nothing one by one."""
    keys = {op.key for op in plan.operations if op.second_reading and op.second_reading.objects}
    about = index.about_question.values()
    together = {key for each in about if not keys.isdisjoint(each) for key in each}
    leave_out_objected(plan, get_catalog(), also=together)


class ChatReader:
    def __init__(self, desk: Desk, checker: Callable[[], ChatDriver] | None) -> None:
        self._desk = desk
        self._checker = checker
        self._indexes: dict[Any, SourceIndex] = {}

    def read(self) -> tuple[str, Usage]:
        """Give a verdict to what was written since the last time; say what to tell the writer."""
        desk = self._desk
        if self._checker is None or not desk.written:
            desk.written.clear()
            return "", Usage()
        waiting = [(each, ops) for each in desk.written.values() if (ops := self._operations(each))]
        desk.written.clear()
        items = [self._item(written, operations) for written, operations in waiting]
        judgements, usage = read_now(desk.builder.scope, self._checker, items)
        objections = []
        for (written, operations), judgement in zip(waiting, judgements, strict=True):
            for operation in operations:
                operation.second_reading = judgement.reading
            last = operations[-1]
            codes = {flag.code for flag in last.flags}
            last.flags = last.flags + [flag for flag in judgement.flags if flag.code not in codes]
            if judgement.reading.objects and not written.is_mended:
                kind = "question" if isinstance(written.value, Question) else "lesson"
                objections.append(f"{kind} {written.value.id}: {objection_to(judgement.reading)}")
        if not objections:
            return "", usage
        framed = untrusted("\n".join(objections), "the reader")
        return f"A second reader objects:\n{framed}\n{_ADVICE}", usage

    def conclude(self) -> list[str]:
        """Leave out the questions that are still objected to, and tell the teacher."""
        desk, plan = self._desk, self._desk.builder.plan
        objected = [op for op in plan.operations if op.second_reading and op.second_reading.objects]
        if not objected:
            return []
        known = len(plan.left_out)
        leave_out_disputed(plan, desk.index)
        readings = filter(None, (operation.second_reading for operation in objected))
        told = _("Second reading: %(counts)s. The review says why.") % {"counts": counted(readings)}
        if len(plan.left_out) > known:
            told += " " + _("Such a question is left out, and can be kept there.")
        return [told]

    def _operations(self, written: UnreadItem) -> list[ChangeOperation]:
        by_key = self._desk.index.by_key
        return [by_key[key] for key in written.keys if key in by_key]

    def _item(self, written: UnreadItem, operations: list[ChangeOperation]) -> Item:
        key = written.course and written.course.id
        if key not in self._indexes:
            self._indexes[key] = SourceIndex(self._desk.documents_for(written.course))
        index, citations = self._indexes[key], operations[-1].citations
        if isinstance(written.value, Question):
            excerpt = index.for_question(written.value, citations, wide=not citations)
            return QuestionItem(written.value, excerpt.text)
        if not written.whole:
            citations = [replace(citation, passage=None) for citation in citations]
        excerpt = index.for_lesson(written.value, citations)
        return LessonItem(written.value.body, excerpt.text, self._desk.said[-1], excerpt.is_basis)
