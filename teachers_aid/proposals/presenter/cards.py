"""An item as it is shown: all that it writes, beside the passage that it comes from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.course import Question, QuestionLayout
from teachers_aid.course.options import read_row
from teachers_aid.course.proposed_questions import Answer, answers_of, is_answer, values_after
from teachers_aid.plan import ChangeOperation, Citation
from teachers_aid.proposals.presenter import rendering
from teachers_aid.proposals.presenter.items import Item, address
from teachers_aid.proposals.presenter.plan import MARKS, PresentedPlan
from teachers_aid.proposals.presenter.site import SiteRows
from teachers_aid.proposals.presenter.values import Shown, Values, placed
from teachers_aid.proposals.review.edits import can_edit, can_rewrite, question_layout
from teachers_aid.proposals.review.sources import ProposalSources
from teachers_aid.proposals.wording import QUESTION_TYPES, word
from teachers_aid.tools.citing import UNCITED

# How much of the source is shown around a quote, and after the opening of a lesson's section.
_AROUND_CHARS = 150
_SECTION_CHARS = 8_000


@dataclass(frozen=True)
class ShownAnswer:
    html: SafeString
    is_correct: bool
    is_removed: bool
    # What an update does to it.
    note: str
    facts: list[Shown]


@dataclass(frozen=True)
class ShownCitation:
    citation: Citation
    # Empty once the file is no longer kept.
    context: SafeString | None


@dataclass
class Card:
    item: Item
    heading: SafeString
    place: str = ""
    kind: str = ""
    body: SafeString | None = None
    body_diff: SafeString | None = None
    answers: list[ShownAnswer] = field(default_factory=list)
    facts: list[Shown] = field(default_factory=list)
    # The item's further operations, each with its values.
    parts: list[tuple[str, list[Shown]]] = field(default_factory=list)
    citations: list[ShownCitation] = field(default_factory=list)
    can_edit: bool = False
    can_rewrite: bool = False

    @property
    def marks(self) -> list[tuple[str, Any]]:
        return [(mark, MARKS[mark]) for mark in self.item.marks]

    @property
    def flags(self) -> list[str]:
        flags = (flag for operation in self.item.operations for flag in operation.flags)
        return [flag.message for flag in flags if flag.code != UNCITED.code]

    @property
    def casualties(self) -> list[Any]:
        return [casualty for operation in self.item.operations for casualty in operation.cascade]

    @property
    def learner_records(self) -> int:
        return sum(operation.learner_records for operation in self.item.operations)


class Cards:
    def __init__(self, plan: PresentedPlan, items: Sequence[Item]) -> None:
        self._catalog = get_catalog()
        self._items = items
        self._here = set(items)
        self._is_undo = plan.proposal.undoes_id is not None
        self._sources = ProposalSources(plan.proposal)
        site = SiteRows(plan.proposal)
        self._options = site.options(items)
        self._names = site.labels(items) | {
            address(operation.entity, f"${operation.ref}"): item.title
            for item in plan.items
            for operation in item.operations
            if operation.ref
        }

    def __iter__(self) -> Iterator[Card]:
        return map(self._card, self._items)

    def _card(self, item: Item) -> Card:
        lead, entity = item.lead, self._entity_of(item.lead)
        values = Values(entity, lead, self._names)
        card = Card(item, escape(item.title), self._place(item, values))
        is_fixed = self._is_undo or item.is_withheld or not item.starts_with_its_lead
        card.can_edit = not is_fixed and can_edit(self._catalog, lead)
        card.can_rewrite = not is_fixed and can_rewrite(self._catalog, lead)
        shown, parts = self._implied(entity, lead), item.operations[1:]
        if entity and not lead.relation:
            layout = None if item.is_withheld else question_layout(self._catalog, lead)
            column = entity.roles["prompt"] if layout else entity.label_column
            if heading := values.html(column or ""):
                card.heading = heading
                shown.append(column)
            shown.append(self._add_body(card, entity, values))
            if layout:
                shown += self._add_question(card, layout, values)
                parts = [part for part in parts if not is_answer(layout, lead, part)]
        card.facts += values.others(shown)
        card.parts = list(self._parts(parts))
        card.citations = list(self._citations(item, is_lesson=card.body is not None))
        return card

    def _place(self, item: Item, values: Values) -> str:
        """Left to the outline where that shows it: a filter or another page may hide the parent."""
        above = placed(item.parent.lead.entity, item.parent.title) if item.parent else ""
        place = values.place() or above
        return "" if place == above and item.parent in self._here else place

    def _add_body(self, card: Card, entity: Entity, values: Values) -> str | None:
        column, lead = entity.roles.get("body"), card.item.lead
        if column and (column in lead.attributes or lead.action == "delete"):
            card.body = values.page(column)
            card.facts += values.as_stored(column) if card.body else []
            card.body_diff = values.html(column) if values.is_changed(column) else None
        return column if card.body or card.body_diff else None

    def _add_question(self, card: Card, layout: QuestionLayout, values: Values) -> list[str | None]:
        item, lead = card.item, card.item.lead
        stored = dict(self._options.get(str(lead.id), {}))
        for row in item.rows:
            # Once it is applied, the site has the new answers too.
            if row.data["action"] == "create" and is_answer(layout, lead, row.operation):
                stored.pop(str(row.result_id), None)
        answers = answers_of(layout, item.operations, stored)
        question = layout.read(values_after(lead), [each.after for each in answers if each.after])
        card.kind = str(QUESTION_TYPES[question.type])
        card.answers = [self._answer(layout, answer, lead) for answer in answers]
        kind = layout.question.roles.get("type", "")
        shown: list[str | None] = [] if values.is_changed(kind) else [kind]
        if fields := layout.question.options:
            card.answers = list(_own_answers(layout.read(lead.before or {}), question, lead))
            shown += fields.columns
        return shown

    def _answer(self, layout: QuestionLayout, answer: Answer, lead: ChangeOperation) -> ShownAnswer:
        option, before, after = layout.option, answer.before, answer.after
        assert option
        text, key = option.roles["text"], option.roles["is_correct"]
        changes = {k: v for k, v in (after or {}).items() if before is None or before.get(k) != v}
        operation = ChangeOperation("update" if before else "create", option.name, before=before)
        operation.attributes = changes
        values = Values(option, operation, self._names)
        is_correct = read_row(option, after or before or {}).is_correct
        if after is None:
            note = _("Removed")
        elif before and read_row(option, before).is_correct != is_correct:
            note = _("Was wrong") if is_correct else _("Was right")
        else:
            note = _("New") if before is None and lead.action == "update" else ""
        facts = list(values.others([text, key, *option.parents]))
        return ShownAnswer(values.html(text), is_correct, after is None, note, facts)

    def _parts(self, parts: Sequence[ChangeOperation]) -> Iterator[tuple[str, list[Shown]]]:
        for part in parts:
            entity = self._entity_of(part)
            facts = list(Values(entity, part, self._names).others(self._implied(entity, part)))
            # The outline already shows a plain link between two new rows.
            ends = (address("", part.id), address("", part.target))
            if facts or not (part.action == "attach" and all(end in self._names for end in ends)):
                yield part.description, facts

    def _implied(self, entity: Entity | None, operation: ChangeOperation) -> list[str | None]:
        """The links of a new row that its place in the outline already says."""
        if entity is None or operation.action != "create":
            return []
        generic = entity.generic.name if entity.generic else ""
        is_new = str(operation.attributes.get(generic)).startswith("$")
        given = [column for column in entity.parents if operation.attributes.get(column)]
        return [*(given if len(given) == 1 else []), generic if is_new else None]

    def _entity_of(self, operation: ChangeOperation) -> Entity | None:
        entity = self._catalog.entities.get(operation.entity)
        if entity is None or not operation.relation:
            return entity
        relation = entity.relations.get(operation.relation)
        return relation.through if relation else None

    def _citations(self, item: Item, *, is_lesson: bool) -> Iterator[ShownCitation]:
        reach = (0, _SECTION_CHARS) if is_lesson else (_AROUND_CHARS, _AROUND_CHARS)
        seen = set()
        for citation in dict.fromkeys(c for each in item.operations for c in each.citations):
            context = self._sources.context(citation, *reach)
            if context is None:
                yield ShownCitation(citation, None)
            # A section that runs over several pages is cited once for each.
            elif not (is_lesson and context.passage in seen):
                seen.update(context.passages)
                quote = "" if is_lesson else citation.quote
                yield ShownCitation(citation, rendering.in_context(context, quote))


def _own_answers(old: Question, new: Question, lead: ChangeOperation) -> Iterator[ShownAnswer]:
    """Those that the question's own row holds."""
    was = dict(old.options)
    for text, is_correct in new.options:
        note = _("New") if text not in was and lead.action == "update" else ""
        if was.get(text, is_correct) != is_correct:
            note = _("Was wrong") if is_correct else _("Was right")
        feedback = (
            [Shown(_("Feedback"), escape(new.feedback[text]))] if text in new.feedback else []
        )
        yield ShownAnswer(escape(text), is_correct, False, note, feedback)
    for text in (text for text in was if text not in dict(new.options)):
        yield ShownAnswer(escape(text), was[text], True, _("Removed"), [])


def card_json(card: Card) -> dict[str, Any]:
    item = card.item
    return {
        "key": item.key,
        "parent": item.parent.key if item.parent else None,
        "entity": item.lead.entity,
        "word": word(item.lead.entity),
        "title": item.title,
        "decision": item.decision,
        "marks": item.marks,
        "problems": item.problems,
        "is_withheld": item.is_withheld,
        "operations": [operation.to_dict() for operation in item.operations],
        "result_id": item.rows[0].result_id,
        "body_html": card.body,
        "diff_html": card.body_diff,
        "answers": [
            {"html": each.html, "is_correct": each.is_correct, "is_removed": each.is_removed}
            for each in card.answers
        ],
        "sources": [
            {"source": c.citation.source, "location": c.citation.location, "html": c.context}
            for c in card.citations
        ],
    }
