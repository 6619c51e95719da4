"""Gives what a tool has just recorded its citations, and an honest verdict: unchecked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from teachers_aid.course import Lesson, Question, QuestionLayout
from teachers_aid.course.columns import read_part
from teachers_aid.models import StoredCitation
from teachers_aid.plan import ChangeOperation, Citation, SecondReading, to_json
from teachers_aid.plan.second_reading import UNCHECKED
from teachers_aid.text.words import fold
from teachers_aid.tools.citing import UNCITED, cite
from teachers_aid.tools.desk import Desk, UnreadItem
from teachers_aid.validation import Row

_DICTATED = SecondReading("unchecked", "It rests on what was typed in the chat, not on a file.")


def ground(desk: Desk, item: Sequence[ChangeOperation], quote: str, *, whole: bool = True) -> None:
    """`whole` is false for an item that parts a lesson, as no piece then teaches all of it."""
    lead = item[0]
    if row := _question_row(desk, item):
        _ground_question(desk, lead, row, quote)
        return
    lessons = [each for each in item if _body_of(desk, each) is not None]
    for operation in lessons:
        _ground_lesson(desk, operation, quote, whole)
    if quote and not lessons:
        lead.citations = desk.sources_for(None).for_text(quote)


def wording(desk: Desk, operation: ChangeOperation) -> set[str]:
    """The columns of a lesson or a question that a verdict is about."""
    if desk.questions and operation.entity == desk.questions.question.name:
        return desk.questions.columns
    return {desk.builder.catalog.get(operation.entity).roles.get("body", "")}


def cite_parts(desk: Desk, item: Sequence[ChangeOperation], whole: Row) -> None:
    """For a lesson that is cut word for word, where no model wrote it: nothing is new to read."""
    sources = desk.sources_for(desk.course_of(whole))
    for operation in (each for each in item if _body_of(desk, each) is not None):
        row = _row_of(desk, operation)
        body = read_part(Lesson, row.entity, values_of(row), row.id).body
        # Words find nothing in a translation.
        operation.citations = sources.for_lesson(body, "") or _basis_of(desk, whole)


def _basis_of(desk: Desk, row: Row) -> list[Citation]:
    stored = StoredCitation.objects.of_tenant(desk.builder.scope.tenant_key)
    found = stored.for_rows(row.entity.model, [row.pk]) if row.instance else ()
    return [each.citation for each in found]


def values_of(row: Row) -> dict[str, Any]:
    """As the plan leaves them, without its links."""
    columns = (column for column in row.entity.fields if column not in row.entity.links)
    return {column: to_json(row.value(column)) for column in columns}


def _ground_lesson(desk: Desk, operation: ChangeOperation, quote: str, whole: bool) -> None:
    row = _row_of(desk, operation)
    lesson, course = read_part(Lesson, row.entity, values_of(row), row.id), desk.course_of(row)
    # A lesson that is only reworded still rests on all that it did.
    is_from_a_file = bool(desk.sources_for(None).for_lesson(lesson.body, quote))
    basis = _basis_of(desk, row) if whole and not is_from_a_file else []
    sources = desk.sources_for(course)
    found = basis or sources.for_lesson(lesson.body, quote)
    written = UnreadItem(lesson, [operation.key], course, whole=bool(basis))
    _settle(desk, operation, row, written, found if sources or basis else None, quote)


def _ground_question(desk: Desk, lead: ChangeOperation, row: Row, quote: str) -> None:
    assert desk.questions
    question, course = _question(desk, desk.questions, row), desk.course_of(row)
    sources = desk.sources_for(course)
    found = sources.for_question(question.prompt, question.correct, quote) if sources else None
    items = desk.index.items
    keys = [key for key in desk.index.about_question[str(row.id)] if items[key][0].second_reading]
    written = UnreadItem(question, [*dict.fromkeys([*keys, lead.key])], course)
    _settle(desk, lead, row, written, found, quote)


def _settle(
    desk: Desk,
    operation: ChangeOperation,
    row: Row,
    written: UnreadItem,
    citations: list[Citation] | None,
    quote: str,
) -> None:
    """`citations` is None where there is no source to look in."""
    subject = (row.entity.name, str(row.id))
    earlier = operation.second_reading
    operation.flags = [flag for flag in operation.flags if flag != UNCITED]
    is_quoted = bool(desk.sources_for(written.course).for_quote(quote))
    if quote.strip() and not is_quoted and any(fold(quote) in fold(text) for text in desk.said):
        operation.citations, operation.second_reading = [], _DICTATED
        desk.written.pop(subject, None)
        return
    operation.second_reading = UNCHECKED
    if citations is None:
        return
    cite(operation, citations)
    desk.written[subject] = replace(written, is_mended=bool(earlier and earlier.objects))


def _body_of(desk: Desk, operation: ChangeOperation) -> Any:
    content = desk.lessons.content if desk.lessons else None
    if content is None or operation.entity != content.name or operation.relation:
        return None
    return operation.attributes.get(content.roles.get("body", "")) or None


def _question_row(desk: Desk, item: Sequence[ChangeOperation]) -> Row | None:
    """The question whose words or key the item writes."""
    layout, lead = desk.questions, item[0]
    if layout is None or lead.relation:
        return None
    if lead.entity == layout.question.name and lead.action != "delete":
        is_written = len(item) > 1 or not layout.columns.isdisjoint(lead.attributes)
        return _row_of(desk, lead) if is_written else None
    if layout.option is None or lead.entity != layout.option.name:
        return None
    telling = {layout.option.roles["text"], layout.option.roles["is_correct"]}
    if lead.action == "update" and telling.isdisjoint(lead.attributes):
        return None
    held = lead.values_after.get(layout.option_link)
    if held is None:
        return None
    return desk.builder.checker.projection.find(layout.question, held)


def _question(desk: Desk, layout: QuestionLayout, row: Row) -> Question:
    checker = desk.builder.checker
    stored = (inner for _, inner in checker.dependants.inside(row)) if row.instance else ()
    options = [
        values_of(each)
        for each in dict.fromkeys([*stored, *checker.projection.pointed_at.get(row, ())])
        if each.entity is layout.option and not each.deleted and each.is_in(layout.option_link, row)
    ]
    return layout.read(values_of(row), options, row.id)


def _row_of(desk: Desk, operation: ChangeOperation) -> Row:
    entity = desk.builder.catalog.get(operation.entity)
    return desk.builder.checker.projection.find(entity, operation.row_id)
