"""A chat's propose_question: a question and its options, recorded together in a test."""

from __future__ import annotations

from dataclasses import replace

from teachers_aid.catalog.links import column_to
from teachers_aid.course import CourseBuilder, Question, QuestionLayout
from teachers_aid.course.proposed_questions import with_question
from teachers_aid.course.replacing import QuestionReplacer
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, is_reference
from teachers_aid.tools import schema
from teachers_aid.tools.citing import UNCITED
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.grounding import ground
from teachers_aid.tools.question_intake import (
    REQUIRED,
    call_for_rewrite,
    question_arguments,
    require_new,
    take_question,
)
from teachers_aid.tools.recording import Call, proposing_tool, recorded
from teachers_aid.tools.results import Recorded
from teachers_aid.tools.tool import Tool
from teachers_aid.validation import Row

Item = list[ChangeOperation]


def question_tool(desk: Desk, layout: QuestionLayout) -> Tool:
    asker, entity = _Asker(desk, layout), layout.question
    tool = proposing_tool(
        desk,
        schema.tool_name(entity),
        f"Propose a {entity.word} with its answers. {schema.FAIRNESS} {layout.advice}".strip(),
        {
            **asker.others,
            asker.holder: schema.row_id(layout.holder.word),
            **question_arguments(layout),
            "replaces": schema.text(f"To change a {entity.word}: its id. Give all of it again."),
        },
        [asker.holder, *REQUIRED, *(c for c in entity.required if c in asker.others)],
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

    def propose(self, call: Call) -> Recorded:
        layout, arguments = self._layout, call.arguments
        holder = self._builder.checker.projection.find(layout.holder, arguments[self.holder])
        planned = self._desk.index.new_questions
        question, flaws = take_question(layout, arguments, len(planned))
        if old := self._rewritten(call, holder, question):
            question, flaws = take_question(layout, arguments, planned.index(old))
        question = replace(
            question, extras={k: arguments[k] for k in self.others if k in arguments}
        )
        if old:
            item = self._rewrite(old, question)
        elif "replaces" in arguments:
            item = self._replace_stored(arguments["replaces"], holder, question)
        else:
            require_new(question, self._desk.index.asked_in(holder.id))
            ref = call.ref or self._builder.new_ref(layout.question)
            item = layout.create(question, ref, {layout.holder: holder.id})
            item = self._builder.add(*call.label(item))
        if not item:
            return Recorded("It is like that on the site.", repeat=True)
        item[0].flags = flaws if old else item[0].flags + flaws
        item[0].reason = call.reason or item[0].reason
        ground(self._desk, item, call.quote)
        note = recorded(item).note
        if flaws and not old:
            how = f' with ref "{item[0].ref}"' if item[0].ref else ""
            note = f"{note} {call_for_rewrite(flaws, how)}"
        return Recorded(note)

    def _rewritten(self, call: Call, holder: Row, question: Question) -> ChangeOperation | None:
        """The proposed question that this one takes the place of."""
        index, named = self._desk.index, call.arguments.get("replaces", "")
        if is_reference(named):
            self._builder.checker.projection.find(self._layout.question, named)
            return index.by_ref[named[1:]]
        for ref in (call.ref, index.ref_of(holder.id, question.prompt)):
            old = index.by_ref.get(ref or "")
            # A model may use one ref for two questions, and must not lose a sound one by it.
            if old and old.entity == self._layout.question.name and _is_faulted(old):
                return old
        return None

    def _rewrite(self, old: ChangeOperation, question: Question) -> Item:
        item = with_question(self._builder, self._layout, self._desk.index.items[old.key], question)
        item[0].attributes |= question.extras
        return self._builder.replace(old.key, *item)

    def _replace_stored(self, id: object, holder: Row, question: Question) -> Item:
        """In place where no learner's answer would change its meaning, or else as a new one."""
        layout, builder = self._layout, self._builder
        pk = layout.question.parse_id(id)
        earlier = [self._desk.index.items[k][0] for k in self._desk.index.about_question[str(pk)]]
        with builder.or_as_it_was():
            for lead in earlier:
                builder.drop(lead.key)
            row = builder.checker.projection.find(layout.question, id)
            replacer = QuestionReplacer(builder, CourseBuilder(builder))
            stored = replacer.stored.by_id([row.pk])[row.pk]
            tests = [each for each in stored.holders if each.id == holder.id]
            if not tests:
                raise Refusal(f"that {layout.question.word} is not in this {layout.holder.word}.")
            changed = replacer.change(stored, _like(stored.question, question), tests)
        if changed and earlier:
            changed.second_reading = earlier[-1].second_reading
        return self._desk.index.items[changed.key] if changed else []


def _is_faulted(question: ChangeOperation) -> bool:
    reading = question.second_reading
    return any(flag != UNCITED for flag in question.flags) or bool(reading and reading.objects)


def _like(old: Question, new: Question) -> Question:
    """Options that stay keep their places and their feedback."""
    rights, texts = dict(new.options), [text for text, _ in old.options]
    fresh = (text for text in rights if text not in texts)
    placed = [text if text in rights else next(fresh, None) for text in texts]
    options = tuple((text, rights[text]) for text in (*placed, *fresh) if text is not None)
    if rights.keys().isdisjoint(texts):
        options = new.options
    return replace(new, options=options).with_notes_of(old)
