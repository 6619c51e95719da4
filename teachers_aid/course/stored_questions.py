"""Stored questions, and the operations that change them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from teachers_aid.catalog.links import Joint, column_to
from teachers_aid.course.columns import Values
from teachers_aid.course.options import read_row
from teachers_aid.course.question import Question
from teachers_aid.course.question_layout import QuestionLayout
from teachers_aid.plan import ChangeOperation
from teachers_aid.validation import PlanBuilder, Row


@dataclass(frozen=True)
class StoredQuestion:
    row: Row
    options: list[Row]
    question: Question
    holders: list[Row]
    answered: bool

    @property
    def in_use(self) -> bool:
        """Learners have answered it, or another test has it too: it must stay as it is."""
        return self.answered or len(self.holders) > 1


class StoredQuestions:
    """Reads stored questions in bulk, and works out the operations that change them."""

    def __init__(self, builder: PlanBuilder, layout: QuestionLayout) -> None:
        self._builder = builder
        self._layout = layout

    def in_holder(self, pk: Any) -> list[StoredQuestion]:
        rows = self._builder.scoped.inside(self._layout.question, self._layout.holder, pk)
        return list(self.by_id(rows.values_list("pk", flat=True)).values())

    def by_id(self, ids: Iterable[Any]) -> dict[Any, StoredQuestion]:
        """Those that still exist and are in scope, by the id as given."""
        layout, checker = self._layout, self._builder.checker
        rows = checker.projection.find_many(layout.question, ids)
        answers = checker.dependants.learner_records(rows.values())
        order = layout.option and layout.option.roles.get("order")
        options: dict[Row, list[Row]] = defaultdict(list)
        for row in rows.values():
            held = (other for _, other in checker.dependants.inside(row))
            own = [
                o for o in held if o.entity is layout.option and checker.projection.is_visible(o)
            ]
            options[row] = sorted(own, key=lambda option: (order and option.value(order)) or 0)
        return {
            id: StoredQuestion(
                row,
                options[row],
                layout.read(_values(row), [_values(option) for option in options[row]], row.id),
                self._holders(row),
                answered=answers[row] > 0,
            )
            for id, row in rows.items()
        }

    def rewrite(self, stored: StoredQuestion, question: Question) -> list[ChangeOperation]:
        """In place, changing only what differs. The question leads, even if only options do."""
        layout = self._layout
        lead = _changes(stored.row, layout.values(question))
        operations = []
        rows = layout.option_rows(question)
        kept = list(zip(stored.options, rows, strict=False))
        for row in stored.options[len(kept) :]:
            operations.append(ChangeOperation.delete(row.entity.name, row.id))
        # Keys are taken away first, for a site that allows only one at a time.
        for row, values in sorted(kept, key=lambda p: read_row(p[0].entity, p[1]).is_correct):
            operations += _changes(row, _keeping_score(row, values))
        operations += layout.create_options(rows[len(kept) :], stored.row.id)
        if operations and not lead:
            lead = [ChangeOperation.update(layout.question.name, stored.row.id, {})]
        return lead + operations

    def unlink(self, stored: StoredQuestion, holder_id: Any) -> ChangeOperation | None:
        """Take the question out of its test and keep it, where the host allows that."""
        layout = self._layout
        if column := column_to(layout.question, layout.holder):
            optional = (
                layout.question.columns[column].null and layout.question.columns[column].blank
            )
            update = ChangeOperation.update(layout.question.name, stored.row.id, {column: None})
            return update if optional else None
        joint = Joint.between(layout.holder, layout.question)
        return joint.operation("detach", holder_id, stored.row.id) if joint else None

    def _holders(self, row: Row) -> list[Row]:
        containers = self._builder.checker.projection.containers(row, planned=False)
        return [held for held in containers if held and held.entity is self._layout.holder]


def _values(row: Row) -> Values:
    assert row.instance
    return row.entity.readable(row.instance)


def _keeping_score(row: Row, values: Values) -> Values:
    """An option that was right and still is keeps the points that a person gave it."""
    was, will_be = (read_row(row.entity, each).is_correct for each in (_values(row), values))
    key = row.entity.roles["is_correct"]
    return {k: v for k, v in values.items() if k != key or was != will_be}


def _changes(row: Row, values: Mapping[str, Any]) -> list[ChangeOperation]:
    empty = (None, "")
    now = ((column, value, row.value(column)) for column, value in values.items())
    changed = {c: new for c, new, old in now if new != old and not (new in empty and old in empty)}
    return [ChangeOperation.update(row.entity.name, row.id, changed)] if changed else []
