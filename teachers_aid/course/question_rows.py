"""A question as the host's rows, and the host's rows as a question."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from teachers_aid.catalog import Entity
from teachers_aid.catalog.layout import Joint, QuestionLayout, column_to, placed_in
from teachers_aid.course.question import Question, infer_type
from teachers_aid.errors import Refusal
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


def question_values(layout: QuestionLayout, question: Question) -> dict[str, Any]:
    entity, roles = layout.question, layout.question.roles
    if question.type not in entity.question_types:
        raise Refusal(f"this site has no question type {question.type!r}.")
    values = {roles["prompt"]: entity.from_plain(roles["prompt"], question.prompt)}
    if "type" in roles:
        values[roles["type"]] = entity.question_types[question.type]
    if column := roles.get("explanation"):
        answer = "; ".join(question.correct) if column in entity.required else ""
        values[column] = entity.from_plain(column, question.explanation or answer)
    if roles.get("title") in entity.required:
        limit = entity.columns[roles["title"]].max_length
        values[roles["title"]] = entity.from_plain(roles["title"], question.prompt[:limit])
    return values


def option_values(layout: QuestionLayout, option: tuple[str, bool]) -> dict[str, Any]:
    roles = layout.option.roles
    text = layout.option.from_plain(roles["text"], option[0])
    return {roles["text"]: text, roles["is_correct"]: option[1]}


def create_question(
    layout: QuestionLayout,
    question: Question,
    ref: str,
    containers: Mapping[Entity, Any],
    others: Mapping[str, Any] | None = None,
) -> list[ChangeOperation]:
    """One item: the question, its link to the test where that is a row, and its options."""
    values = {**(others or {}), **question_values(layout, question)}
    operations = placed_in(layout.question, values, ref, containers)
    return operations + _create_options(layout, question.options, f"${ref}")


def _create_options(
    layout: QuestionLayout, options: Iterable[tuple[str, bool]], question_id: Any
) -> list[ChangeOperation]:
    link = {str(column_to(layout.option, layout.question)): question_id}
    return [
        ChangeOperation.create(layout.option.name, option_values(layout, option) | link)
        for option in options
    ]


def read_question(
    layout: QuestionLayout, values: Mapping[str, Any], options: Sequence[Mapping[str, Any]]
) -> Question:
    """From the columns of a question and of its options, stored or proposed."""
    entity, option = layout.question, layout.option

    def text(entity: Entity, row: Mapping[str, Any], role: Any) -> str:
        column = entity.roles.get(role, "")
        return entity.to_plain(column, str(row.get(column) or ""))

    shown = tuple(
        (text(option, row, "text"), bool(row.get(option.roles["is_correct"]))) for row in options
    )
    question = Question(
        text(entity, values, "prompt"),
        "multiple_choice",
        shown,
        text(entity, values, "explanation"),
    )
    # Several of our types may share one stored value; then the options tell them apart.
    stored = values.get(entity.roles.get("type", ""))
    kinds = [kind for kind, value in entity.question_types.items() if value == stored]
    inferred = infer_type(question.correct, question.wrong)
    return replace(question, type=inferred if inferred in kinds or not kinds else kinds[0])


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
        order = layout.option.roles.get("order")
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
                read_question(layout, vars(row.instance), [vars(o.instance) for o in options[row]]),
                self._holders(row),
                answered=answers[row] > 0,
            )
            for id, row in rows.items()
        }

    def rewrite(self, stored: StoredQuestion, question: Question) -> list[ChangeOperation]:
        """In place, changing only what differs. The question leads, even if only options do."""
        layout = self._layout
        lead = _changes(stored.row, question_values(layout, question))
        operations = []
        kept = list(zip(stored.options, question.options, strict=False))
        for row in stored.options[len(kept) :]:
            operations.append(ChangeOperation.delete(layout.option.name, row.id))
        # Keys are taken away first, for a site that allows only one at a time.
        for row, option in sorted(kept, key=lambda pair: pair[1][1]):
            operations += _changes(row, option_values(layout, option))
        operations += _create_options(layout, question.options[len(kept) :], stored.row.id)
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


def _changes(row: Row, values: Mapping[str, Any]) -> list[ChangeOperation]:
    changed = {k: v for k, v in values.items() if (row.value(k) or "") != (v or "")}
    return [ChangeOperation.update(row.entity.name, row.id, changed)] if changed else []
