"""Changes a stored question without changing what any learner's answer means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from teachers_aid.catalog import Entity
from teachers_aid.catalog.labels import word
from teachers_aid.catalog.links import Joint, column_to
from teachers_aid.course.builder import CourseBuilder, Item
from teachers_aid.course.question import Question
from teachers_aid.course.stored_questions import StoredQuestion, StoredQuestions
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, to_json
from teachers_aid.translation import gettext as _
from teachers_aid.validation import PlanBuilder, Row
from teachers_aid.validation.uniqueness import position_rule


class QuestionReplacer:
    """Each method adds one item to the plan and returns its lead, or raises Refusal.

    `tests` are those of the question's holders in which it is to change.
    """

    def __init__(self, builder: PlanBuilder, parts: CourseBuilder) -> None:
        assert parts.mapping.questions
        self._builder = builder
        self._parts = parts
        self._layout = parts.mapping.questions
        self.stored = StoredQuestions(builder, self._layout)

    def change(
        self,
        old: StoredQuestion,
        question: Question,
        tests: Sequence[Row],
        *,
        beside: bool = True,
        ref: str = "",
    ) -> ChangeOperation | None:
        """None where the host already has it so.

        Where the old one has to stay, the new one stands `beside` it if it can, or else last.
        """
        if self.stored.can_rewrite(old, question):
            item = self.stored.rewrite(old, question)
            return self._builder.add(*item)[0] if item else None
        for removal in self._removals(old, tests):
            with suppress(Refusal):
                return self._builder.add(*self._successor(old, question, tests, removal, ref=ref))[
                    0
                ]
        item = self._successor(old, question, tests, [], in_place=beside, ref=ref)
        lead = self._builder.add(*item)[0]
        # A reviewer may yet drop the new one, or leave it out.
        self._ask_to_remove(old, is_replaced=True)
        return lead

    def remove(self, old: StoredQuestion, tests: Sequence[Row]) -> ChangeOperation | None:
        """None where it has to stay, and a person is asked to take it out."""
        for removal in self._removals(old, tests):
            with suppress(Refusal):
                return self._builder.add(*removal)[0]
        self._ask_to_remove(old, is_replaced=False)
        return None

    def _removals(self, old: StoredQuestion, tests: Sequence[Row]) -> Iterator[Item]:
        """Best first. One that is in use, or that the site protects, only leaves its tests."""
        entity, holder = self._layout.question, self._layout.holder
        if not old.in_use:
            yield [ChangeOperation.delete(entity.name, old.row.id)]
        if column := column_to(entity, holder):
            if entity.columns[column].null and entity.columns[column].blank:
                yield [ChangeOperation.update(entity.name, old.row.id, {column: None})]
        elif joint := Joint.between(holder, entity):
            yield [joint.operation("detach", test.id, old.row.id) for test in tests]

    def _successor(
        self,
        old: StoredQuestion,
        question: Question,
        tests: Sequence[Row],
        removal: Item,
        in_place: bool = True,
        ref: str = "",
    ) -> Item:
        """The new question, in the places of the old one."""
        entity, holder = self._layout.question, self._layout.holder
        containers = {
            target: to_json(old.row.value(column))
            for column, target in entity.parents.items()
            if target is not holder and old.row.value(column) is not None
        }
        question = replace(question, extras={**old.question.extras, **question.extras})
        item = self._parts.question_item(question, containers | {holder: tests[0].id}, ref)
        lead, joint = item[0], Joint.between(holder, entity)
        item = [operation for operation in item if operation.action != "attach"] + removal
        position = _position(old.row, is_free=bool(removal)) if in_place else {}
        if position and position_rule(entity):
            item.append(ChangeOperation.update(entity.name, f"${lead.ref}", position))
        else:
            lead.attributes |= position
        for test in tests if joint and not column_to(entity, holder) else ():
            assert joint
            ends = (old.row, test) if joint.named_from is entity else (test, old.row)
            link = self._builder.checker.projection.link(joint.relation, *ends)
            place = _position(link, is_free=bool(removal)) if link and in_place else {}
            item.append(joint.operation("attach", test.id, f"${lead.ref}", attributes=place))
        return item

    def _ask_to_remove(self, old: StoredQuestion, *, is_replaced: bool) -> None:
        state = (
            _(
                "The %(word)s “%(title)s” (id %(id)s) has a proposed replacement. "
                "%(cause)s, so it stays as it is: take it out of use yourself once "
                "that is applied."
            )
            if is_replaced
            else _(
                "The %(word)s “%(title)s” (id %(id)s) is out of date. %(cause)s, so it "
                "stays as it is: take it out of use yourself."
            )
        )
        cause = _("Learners have answered it") if old.answered else _("The site needs it")
        row = {"word": word(old.row.entity.name), "title": old.row.label, "id": old.row.id}
        self._builder.plan.needs_action.append(state % (row | {"cause": cause}))


def _position(row: Row, *, is_free: bool) -> dict[str, object]:
    """That of the row, unless it goes on holding one that only one row may have."""
    entity: Entity = row.entity
    column = entity.roles.get("order", "")
    if column not in entity.fields or (position_rule(entity) and not is_free):
        return {}
    return {column: to_json(row.value(column))}
