"""propose_question: a question and its options, recorded together."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from teachers_aid.catalog.links import column_to
from teachers_aid.course import QuestionLayout
from teachers_aid.course.proposed_questions import is_answer
from teachers_aid.course.question import Question
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation
from teachers_aid.quality import QuestionIndex
from teachers_aid.tools import schema
from teachers_aid.tools.citing import UNCITED, cite
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.recording import Call, proposing_tool, recorded
from teachers_aid.tools.results import Recorded
from teachers_aid.tools.tool import Tool


def question_tool(desk: Desk, layout: QuestionLayout) -> Tool:
    asker, entity = _Asker(desk, layout), layout.question
    tool = proposing_tool(
        desk,
        schema.tool_name(entity),
        f"Propose a {entity.word} with its answers. {schema.FAIRNESS} {layout.advice}".strip(),
        {
            **asker.others,
            asker.holder: schema.row_id(layout.holder.word),
            **schema.question_arguments(layout.types),
        },
        [
            asker.holder,
            "prompt",
            "correct_answers",
            *(c for c in entity.required if c in asker.others),
        ],
        asker.propose,
    )
    return replace(tool, ignored=frozenset(entity.draft))


class _Asker:
    def __init__(self, desk: Desk, layout: QuestionLayout) -> None:
        self._desk = desk
        self._builder = desk.builder
        self._layout = layout
        self.holder = f"{layout.holder.name}_id"
        covered = {*layout.columns, layout.question.roles.get("order")}
        covered.add(column_to(layout.question, layout.holder))
        # The host's further fields, such as points.
        self.others = {k: v for k, v in schema.fields(layout.question).items() if k not in covered}
        # For each test, its proposed questions: kept while the plan only grows through here.
        self._asked: dict[str, QuestionIndex] = {}
        self._seen: list[ChangeOperation] = []

    def propose(self, call: Call) -> Recorded:
        layout, arguments = self._layout, call.arguments
        holder_id = self._builder.checker.projection.find(layout.holder, arguments[self.holder]).id
        question = Question.from_arguments(arguments, layout.types)
        planned = [op for op in self._builder.plan.operations if self._is_question(op)]
        old = next((op for op in planned if self._is_rewritten_by(op, call, question)), None)
        question = question.ordered(planned.index(old) if old else len(planned))
        flaws = question.require_whole()
        if old is None and self._index(holder_id).duplicate_of(question.prompt, question.correct):
            raise Refusal("the plan already has nearly this question. Ask about something else.")
        ref = (old.ref if old else call.ref) or self._builder.new_ref(layout.question)
        others = {name: value for name, value in arguments.items() if name in self.others}
        item = layout.create(replace(question, extras=others), ref, {layout.holder: holder_id})
        item[0].flags = flaws
        if sources := self._desk.sources:
            cite(item[0], sources.for_question(question.prompt, question.correct, call.quote))
        if old:
            return recorded(self._builder.replace(old.key, *call.label(item)))
        note = recorded(self._builder.add(*call.label(item))).note
        if flaws:
            advice = " ".join(flaw.message for flaw in flaws)
            note += f' But it is flawed. {advice} Rewrite it once: call again with ref "{ref}".'
        return Recorded(note)

    def _is_question(self, operation: ChangeOperation) -> bool:
        return (operation.action, operation.entity) == ("create", self._layout.question.name)

    def _is_rewritten_by(self, old: ChangeOperation, call: Call, question: Question) -> bool:
        if not any(flag != UNCITED for flag in old.flags):
            return False
        entity = self._layout.question
        column = entity.roles["prompt"]
        same_prompt = old.attributes[column] == entity.from_plain(column, question.prompt)
        holder, _ = self._read(self._builder.item(old.key))
        same_place = holder == str(call.arguments[self.holder])
        return old.ref == call.ref or (same_prompt and same_place)

    def _index(self, holder_id: object) -> QuestionIndex:
        operations = self._builder.plan.operations
        if operations[: len(self._seen)] != self._seen:
            self._asked, self._seen = {}, []
        items = defaultdict(list)
        for operation in operations[len(self._seen) :]:
            items[operation.part_of or operation.key].append(operation)
        self._seen = list(operations)
        for item in items.values():
            if self._is_question(item[0]):
                holder, question = self._read(item)
                index = self._asked.setdefault(holder, QuestionIndex())
                index.add(question.prompt, question.correct)
        return self._asked.get(str(holder_id)) or QuestionIndex()

    def _read(self, item: list[ChangeOperation]) -> tuple[str, Question]:
        """A proposed question, and the id of its test."""
        layout, lead = self._layout, item[0]
        holder = lead.attributes.get(column_to(layout.question, layout.holder) or "")
        for link in (operation for operation in item if operation.action == "attach"):
            holder = link.target if link.id == f"${lead.ref}" else link.id
        options = [op.attributes for op in item if is_answer(layout, lead, op)]
        return str(holder), layout.read(lead.attributes, options)
