"""Makes the cards of some items, reading in bulk what they need of the site."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.catalog.option_values import read_row
from teachers_aid.course import Question, QuestionLayout
from teachers_aid.course.proposed_questions import OptionChange, answers_of, is_answer
from teachers_aid.plan import ChangeOperation
from teachers_aid.proposals.presenter.card import Body, Card, ShownAnswer
from teachers_aid.proposals.presenter.items import Item, address, places
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.presenter.site import SiteRows
from teachers_aid.proposals.presenter.values import Shown, Values
from teachers_aid.proposals.review.edits import can_edit, can_rewrite, question_layout
from teachers_aid.proposals.review.sources import ProposalSources
from teachers_aid.proposals.wording import QUESTION_TYPES, deed


class Cards:
    def __init__(
        self, plan: PresentedPlan, items: Sequence[Item], *, in_outline: bool = False
    ) -> None:
        self._catalog = get_catalog()
        self._items = items
        # In an outline, an item's parent is the one above it.
        self._here = set(items if in_outline else ())
        self._is_undo = plan.proposal.undoes_id is not None
        self._sources = ProposalSources(plan.proposal)
        self._layout = layout = QuestionLayout.of(self._catalog)
        loose = (item for item in plan.kept if layout and item.entity is layout.question)
        by_place = {
            frozenset(places(self._catalog, item.lead)): item
            for item in loose
            if layout and not (item.parent and item.parent.entity is layout.holder)
        }
        self._last_questions = set(by_place.values())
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
        card = Card(item, Shown("", None, item.title), self._sources, self._place(item, values))
        is_fixed = self._is_undo or item.is_withheld or not item.starts_with_its_lead
        card.can_edit = not is_fixed and can_edit(self._catalog, lead)
        card.can_rewrite = not is_fixed and can_rewrite(self._catalog, lead)
        card.can_add_question = not self._is_undo and self._takes_questions(item)
        shown, parts = self._implied(entity, lead), item.operations[1:]
        if entity and not lead.relation:
            layout = None if item.is_withheld else question_layout(self._catalog, lead)
            column = entity.roles["prompt"] if layout else entity.label_column
            heading = values.shown(column or "")
            if heading.before or heading.after:
                card.heading = heading
                shown.append(column)
            shown.append(self._add_body(card, entity, values))
            if layout:
                shown += self._add_question(card, layout, values)
                parts = [part for part in parts if not is_answer(layout, lead, part)]
        card.facts += values.others(shown)
        card.parts = list(self._parts(parts))
        return card

    def _takes_questions(self, item: Item) -> bool:
        """A test does, or where the plan has none, the last of the questions that go into one."""
        layout, lead = self._layout, item.lead
        if layout is None or lead.relation or item.is_removal or item.is_left_out:
            return False
        if item.entity is layout.holder:
            return lead.action == "update" or lead.ref is not None
        return item in self._last_questions

    def _place(self, item: Item, values: Values) -> str:
        """Left to the outline where that shows it: a filter or another page may hide the parent."""
        above = item.parent.name if item.parent else ""
        place = values.place() or above
        return "" if place == above and item.parent in self._here else place

    def _add_body(self, card: Card, entity: Entity, values: Values) -> str | None:
        column, lead = entity.roles.get("body"), card.item.lead
        if column and (column in lead.attributes or lead.action == "delete"):
            stored = values.stored(column)
            if stored.before or stored.after:
                card.body = Body(
                    stored,
                    values.shown(column),
                    entity.markup.get(column),
                    card.item.rows[0].proposal_id,
                )
        return column if card.body else None

    def _add_question(self, card: Card, layout: QuestionLayout, values: Values) -> list[str | None]:
        item, lead = card.item, card.item.lead
        stored = dict(self._options.get(str(lead.id), {}))
        for row in item.rows:
            # Once it is applied, the site has the new answers too.
            if row.data["action"] == "create" and is_answer(layout, lead, row.operation):
                stored.pop(str(row.result_id), None)
        answers = answers_of(layout, item.operations, stored)
        question = layout.read(lead.values_after, [each.after for each in answers if each.after])
        card.kind = str(QUESTION_TYPES[question.type])
        card.answers = [self._answer(layout, answer, lead) for answer in answers]
        kind = layout.question.roles.get("type", "")
        shown: list[str | None] = [] if values.is_changed(kind) else [kind]
        if fields := layout.question.options:
            card.answers = list(_own_answers(layout.read(lead.before or {}), question, lead))
            shown += fields.columns
        return shown

    def _answer(
        self, layout: QuestionLayout, answer: OptionChange, lead: ChangeOperation
    ) -> ShownAnswer:
        option, before, after = layout.option, answer.before, answer.after
        assert option
        text, key = option.roles["text"], option.roles["is_correct"]
        changes = {k: v for k, v in (after or {}).items() if before is None or before.get(k) != v}
        operation = ChangeOperation("update" if before else "create", option.name, before=before)
        operation.attributes = changes
        values = Values(option, operation, self._names)
        is_correct = read_row(option, after or before or {}).is_correct
        if after is None:
            note = _("Removed, was right") if is_correct else _("Removed")
            is_correct = False
        elif before and read_row(option, before).is_correct != is_correct:
            note = _("Was wrong") if is_correct else _("Was right")
        else:
            note = _("New") if before is None and lead.action == "update" else ""
        # A new answer's place in the list says its position.
        order = None if before else option.roles.get("order")
        facts = list(values.others([text, key, order, *option.parents]))
        return ShownAnswer(values.shown(text), is_correct, after is None, note, facts)

    def _parts(self, parts: Sequence[ChangeOperation]) -> Iterator[tuple[str, list[Shown]]]:
        for part in parts:
            entity = self._entity_of(part)
            facts = list(Values(entity, part, self._names).others(self._implied(entity, part)))
            # The outline already shows a plain link between two new rows.
            ends = (address("", part.id), address("", part.target))
            if facts or not (part.action == "attach" and all(end in self._names for end in ends)):
                yield deed(part), facts

    def _implied(self, entity: Entity | None, operation: ChangeOperation) -> list[str | None]:
        """The links of a row that its place in the outline already says."""
        if entity is None or operation.action not in ("create", "delete"):
            return []
        generic = entity.generic.name if entity.generic else ""
        if operation.action == "delete":
            return [*entity.parents, *entity.slugs, entity.roles.get("order"), generic]
        is_new = str(operation.attributes.get(generic)).startswith("$")
        given = [column for column in entity.parents if operation.attributes.get(column)]
        return [*(given if len(given) == 1 else []), generic if is_new else None]

    def _entity_of(self, operation: ChangeOperation) -> Entity | None:
        entity = self._catalog.entities.get(operation.entity)
        if entity is None or not operation.relation:
            return entity
        relation = entity.relations.get(operation.relation)
        return relation.through if relation else None


def _own_answers(old: Question, new: Question, lead: ChangeOperation) -> Iterator[ShownAnswer]:
    """Those that the question's own row holds."""
    was = dict(old.options)
    for text, is_correct in new.options:
        note = _("New") if text not in was and lead.action == "update" else ""
        if was.get(text, is_correct) != is_correct:
            note = _("Was wrong") if is_correct else _("Was right")
        said = new.feedback.get(text, "")
        earlier = old.feedback.get(text, "") if text in was else said
        feedback = Shown(_("Feedback"), None if earlier == said else earlier, said)
        facts = [feedback] if said or earlier else []
        yield ShownAnswer(Shown("", None, text), is_correct, False, note, facts)
    for text in (text for text in was if text not in dict(new.options)):
        note = _("Removed, was right") if was[text] else _("Removed")
        yield ShownAnswer(Shown("", None, text), False, True, note, [])
