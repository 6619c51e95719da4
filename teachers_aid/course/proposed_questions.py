"""The question that an item's operations amount to, and the operations for another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from teachers_aid.catalog import ScopedRows, in_batches
from teachers_aid.course.builder import CourseBuilder
from teachers_aid.course.columns import Values
from teachers_aid.course.question import Question
from teachers_aid.course.question_layout import QuestionLayout
from teachers_aid.course.replacing import QuestionReplacer
from teachers_aid.course.stored_questions import StoredQuestion, StoredQuestions
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, is_reference
from teachers_aid.validation import PlanBuilder, advice

# The options of one stored question, by their ids as text.
StoredOptions = dict[str, Values]


@dataclass(frozen=True)
class OptionChange:
    """An option before and after the item. A new one has no before, a deleted one no after."""

    before: Values | None
    after: Values | None


def is_answer(layout: QuestionLayout, lead: ChangeOperation, operation: ChangeOperation) -> bool:
    """Whether it is about an option of this very question, whatever its `part_of` claims."""
    if layout.option is None or operation.entity != layout.option.name:
        return False
    if operation.relation or is_reference(operation.id):
        return False
    link = layout.option_link
    owners = {
        str(each[link]) for each in (operation.before or {}, operation.attributes) if link in each
    }
    return owners == {str(lead.row_id)}


def stored_options(
    scoped: ScopedRows, layout: QuestionLayout, ids: Iterable[Any]
) -> dict[str, StoredOptions]:
    """For each of these questions, by its id as text."""
    option, link = layout.option, layout.option_link
    found: dict[str, StoredOptions] = defaultdict(dict)
    if option is None:
        return found
    rows = scoped.in_scope(option).order_by(option.ordering, "pk")
    pks = {layout.question.parse_id(id) for id in ids if id is not None and not is_reference(id)}
    for row in in_batches(rows, f"{option.columns[link].name}__pk", pks - {None}):
        values = option.snapshot(row)
        found[str(option.stored(row, link))][str(row.pk)] = values
    return found


def answers_of(
    layout: QuestionLayout, item: Sequence[ChangeOperation], stored: StoredOptions
) -> list[OptionChange]:
    answers: dict[object, OptionChange] = {id: OptionChange(row, row) for id, row in stored.items()}
    # Several operations may change one option.
    written: dict[object, Values] = defaultdict(dict)
    for number, operation in enumerate(item):
        if is_answer(layout, item[0], operation):
            place = number if operation.id is None else str(operation.id)
            written[place] |= operation.attributes
            after = (operation.before or {}) | written[place]
            answers[place] = OptionChange(
                operation.before, None if operation.action == "delete" else after
            )
    return _in_order(layout, list(answers.values()))


def _in_order(layout: QuestionLayout, answers: list[OptionChange]) -> list[OptionChange]:
    """As learners will see them. While one has no position, new ones come last."""
    order = layout.option.roles.get("order", "") if layout.option else ""

    def position(answer: OptionChange) -> Any:
        return (answer.after or answer.before or {}).get(order)

    if all(isinstance(position(each), int) for each in answers):
        return sorted(answers, key=position)
    return answers


def question_of(
    scoped: ScopedRows, layout: QuestionLayout, item: Sequence[ChangeOperation]
) -> Question:
    stored = stored_options(scoped, layout, [item[0].id])[str(item[0].id)]
    options = [answer.after for answer in answers_of(layout, item, stored) if answer.after]
    return layout.read(item[0].values_after, options, item[0].id)


def with_question(
    builder: PlanBuilder,
    layout: QuestionLayout,
    item: Sequence[ChangeOperation],
    question: Question,
) -> list[ChangeOperation]:
    """The item, asking this question instead. Its place and its other values stay."""
    question.require_whole()
    lead, values = item[0], layout.values(question)
    options = [each for each in item if is_answer(layout, lead, each)]
    links = [each for each in item[1:] if not is_answer(layout, lead, each)]
    if lead.action == "create":
        lead = replace(lead, attributes=lead.attributes | values)
        lead.ref = lead.ref or f"question-{lead.key}"
        return [lead, *links, *_new_options(layout, lead, options, question)]
    questions = StoredQuestions(builder, layout)
    stored = questions.by_id([] if is_reference(lead.id) else [lead.id]).get(lead.id)
    if stored is None:
        raise Refusal(f"this {layout.question.word} is not on the site. Drop this item.").advised(
            advice.GONE
        )
    if stored.holders and not (stored.in_use or questions.can_rewrite(stored, question)):
        return _replacement(builder, stored, question, lead)
    changes = questions.rewrite(stored, question)
    others = {column: value for column, value in lead.attributes.items() if column not in values}
    lead = replace(lead, attributes=others | (changes[0].attributes if changes else {}))
    # With the values that they were proposed against, so that an edit hides no stale row.
    before = {str(each.id): each.before for each in options}
    return [lead, *(replace(each, before=before.get(str(each.id))) for each in changes[1:]), *links]


def _replacement(
    builder: PlanBuilder, old: StoredQuestion, question: Question, lead: ChangeOperation
) -> list[ChangeOperation]:
    """Where options are not rows, other words make another question. `builder` has no plan yet."""
    replacer = QuestionReplacer(builder, CourseBuilder(builder))
    replacer.change(old, question, old.holders, ref=f"question-{lead.key}")
    if builder.plan.needs_action:
        cause = "other words make another question here, and this one cannot leave its test."
        raise Refusal(cause).advised(advice.MAY_BE_OPEN)
    new, *rest = builder.plan.operations
    made = replace(lead, action="create", id=None, ref=new.ref, before=None)
    return [replace(made, attributes=new.attributes), *rest]


def _new_options(
    layout: QuestionLayout,
    lead: ChangeOperation,
    old: Sequence[ChangeOperation],
    question: Question,
) -> list[ChangeOperation]:
    if layout.option is None:
        return []
    roles = layout.option.roles
    fresh = (roles.get("order"), roles.get("feedback"))
    by_text = {each.attributes.get(roles["text"]): each.attributes for each in old}
    rows = []
    for values in layout.option_rows(question):
        # Further columns stay with an answer whose words are the same.
        earlier = by_text.get(values[roles["text"]], {})
        rows.append({k: v for k, v in earlier.items() if k not in fresh} | values)
    return layout.create_options(rows, f"${lead.ref}")
