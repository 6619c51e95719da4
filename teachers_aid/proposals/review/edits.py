"""Turns a reviewer's edit, or a model's rewrite, into an item's new operations."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from teachers_aid.agent.drafting.rewrite import Rewriter
from teachers_aid.catalog import EntityCatalog, ScopedRows, get_catalog
from teachers_aid.chat import ChatDriver
from teachers_aid.course import LessonLayout, QuestionLayout
from teachers_aid.course.proposed_questions import question_of, with_question
from teachers_aid.course.question import Question
from teachers_aid.errors import Refusal
from teachers_aid.models import Proposal
from teachers_aid.plan import (
    ChangeOperation,
    ChangePlan,
    Citation,
    Flag,
    SecondReading,
    digest_of,
    is_reference,
)
from teachers_aid.proposals.review.places import Place, Places
from teachers_aid.proposals.review.sources import ProposalSources
from teachers_aid.proposals.wording import removes
from teachers_aid.quality import check_rewrite
from teachers_aid.tools.citing import UNCITED, SourcePassages, cite
from teachers_aid.translation import gettext as _
from teachers_aid.translation import gettext_noop
from teachers_aid.validation import PlanBuilder


@dataclass(frozen=True)
class Edit:
    values: Mapping[str, Any] = field(default_factory=dict)
    question: Question | None = None
    # For a rewrite: where the new version comes from, and the digest of the old one.
    citations: Sequence[Citation] | None = None
    replaces: str = ""
    second_reading: SecondReading | None = None
    flags: Sequence[Flag] | None = None


def can_edit(catalog: EntityCatalog, lead: ChangeOperation) -> bool:
    writes = lead.action in ("create", "update") and not removes(lead)
    return writes and lead.entity in catalog.entities


def can_rewrite(catalog: EntityCatalog, lead: ChangeOperation) -> bool:
    is_question = question_layout(catalog, lead) is not None
    return can_edit(catalog, lead) and (is_question or _is_lesson(catalog, lead))


def may_view(reader: ScopedRows, item: Sequence[ChangeOperation]) -> bool:
    """Whether the reader may see what the site has in the stored rows that the item changes."""
    entities = reader.catalog.entities
    names = {each.entity for each in item if each.id is not None and not is_reference(each.id)}
    if "question" in names and "question_option" in entities:
        names.add("question_option")
    return all(name in entities and reader.may_view(entities[name]) for name in names)


def title_column(catalog: EntityCatalog, operation: ChangeOperation) -> str | None:
    entity = None if operation.relation else catalog.entities.get(operation.entity)
    return entity.roles.get("title") if entity else None


def titled_part(catalog: EntityCatalog, item: Sequence[ChangeOperation]) -> ChangeOperation | None:
    """Where a lesson is two rows, its title may be only on the one that holds the other."""
    if title_column(catalog, item[0]) or question_layout(catalog, item[0]):
        return None
    titled = (part for part in item[1:] if title_column(catalog, part) in part.values_after)
    return next((part for part in titled if part.action == item[0].action), None)


def question_layout(catalog: EntityCatalog, lead: ChangeOperation) -> QuestionLayout | None:
    """The site's layout, if this operation leads a question."""
    is_question = lead.entity == "question" and not lead.relation
    return QuestionLayout.of(catalog) if is_question else None


def _is_lesson(catalog: EntityCatalog, lead: ChangeOperation) -> bool:
    layout = LessonLayout.of(catalog)
    return bool(layout and layout.content.name == lead.entity and "body" in layout.content.roles)


class ItemEditor:
    """Reads the site as the proposal's author, whoever reviews. It checks nothing."""

    def __init__(
        self, proposal: Proposal, item: Sequence[ChangeOperation], places: Places | None = None
    ) -> None:
        self.catalog = get_catalog()
        self.item, self.lead = item, item[0]
        self.author = proposal.get_scope()
        self._places = places or Places(proposal)
        self._sources = ProposalSources(proposal)
        self._layout = question_layout(self.catalog, self.lead)

    def question(self) -> Question | None:
        if self._layout is None:
            return None
        with self.author.tenant_context():
            return question_of(ScopedRows(self.catalog, self.author), self._layout, self.item)

    def as_it_was(self, proposal: Proposal, item: Sequence[ChangeOperation]) -> ItemEditor:
        return ItemEditor(proposal, item, self._places)

    def places(self) -> tuple[Place | None, list[Place]]:
        """Where the item is, and the places that it can be in."""
        here = self._places.of(self.item)
        return here, self._places.like(here) if here else []

    def question_holder(self) -> Place | None:
        """The test that the item is or, for a question, is in."""
        layout = QuestionLayout.of(self.catalog)
        place = self._places.of(self.item) if self._layout else self._places.that_is(self.lead)
        return place if layout and place and place.entity is layout.holder else None

    def replaced(self, operations: Sequence[ChangeOperation]) -> list[ChangeOperation]:
        """With nothing left in them that was found for the old version."""
        old = {citation for operation in self.item for citation in operation.citations}
        item = [
            replace(op, citations=[c for c in op.citations if c not in old], second_reading=None)
            for op in operations
        ]
        item[0].second_reading = self._voided()
        return item

    def edited(self, edit: Edit) -> list[ChangeOperation]:
        if not can_edit(self.catalog, self.lead):
            raise Refusal(_("This item has nothing to edit. Keep it or drop it."))
        item = [replace(operation) for operation in self.item]
        if edit.question:
            if self._layout is None:
                raise Refusal(_("This item is not a question."))
            builder = PlanBuilder(self.author, ChangePlan())
            item = with_question(builder, self._layout, item, edit.question)
            item[0].flags = edit.question.flags() + self._lasting_flags()
        self._set_values(item, edit.values)
        entity, lead = self.catalog.get(self.lead.entity), item[0]
        worded = {entity.roles.get(role) for role in ("prompt", "body")}
        worded |= self._layout.columns if self._layout else set()
        changed = {k for k, v in lead.attributes.items() if self.lead.values_after.get(k) != v}
        if edit.question or changed & worded:
            item = self.replaced(item)
        elif changed and lead.verdict == "agreed":
            # An objection is to words that are still there, so that stays.
            lead.second_reading = self._voided()
        if edit.flags is not None:
            item[0].flags = [*edit.flags, *self._lasting_flags()]
        if edit.citations is not None:
            item[0].flags = [flag for flag in item[0].flags if flag != UNCITED]
            cite(item[0], edit.citations)
        item[0].second_reading = edit.second_reading or item[0].second_reading
        return item

    def rewritten(self, driver: ChatDriver, note: str) -> Edit:
        if not can_rewrite(self.catalog, self.lead):
            raise Refusal(_("Only a lesson or a question can be rewritten."))
        origin, replaces = self._sources.origin(self.lead), digest_of(self.item)
        rewriter = Rewriter(driver, self.author, origin, note)
        if question := self.question():
            written = rewriter.question(question)
            # Seeded by the item, or every rewritten question would have its key in one place.
            ordered = written.question.ordered(int(replaces[:4], 16))
            # What the old version cited does not support the new one.
            citations = written.citations if origin.passages or self.lead.citations else None
            return Edit({}, ordered, citations, replaces, written.second_reading)
        entity, values = self.catalog.get(self.lead.entity), self.lead.values_after
        body = entity.roles["body"]
        new = rewriter.lesson(entity.label(values), str(values.get(body) or ""))
        assert new.lesson
        values = {body: entity.from_markdown(body, new.lesson.body)}
        opening = SourcePassages(origin.passages).for_all() or None
        return Edit(values, None, opening, replaces, new.lesson_reading, new.lesson_flags)

    def _set_values(self, item: list[ChangeOperation], given: Mapping[str, Any]) -> None:
        lead, entity = item[0], self.catalog.get(self.lead.entity)
        values = {entity.column_names.get(name, name): value for name, value in given.items()}
        if (holder := titled_part(self.catalog, item)) and "title" in values:
            column = str(title_column(self.catalog, holder))
            holder.attributes = holder.attributes | {column: values.pop("title")}
        title = entity.roles.get("title", "")
        for part in item[1:] if title in values else ():
            # A lesson that is two rows has its title in both.
            column = self.catalog.get(part.entity).roles.get("title", "")
            if column in part.attributes and part.attributes[column] == lead.attributes.get(title):
                part.attributes = part.attributes | {column: values[title]}
        lead.attributes = lead.attributes | values
        if values.keys() & entity.links.keys():
            lead.flags = [flag for flag in lead.flags if flag.code != "guessed"]
        body = entity.roles.get("body", "")
        rewritten = body in values and _is_lesson(self.catalog, lead)
        if rewritten and (origin := self._sources.drafted_from(lead)):
            findings = check_rewrite(origin.text, str(values[body]))
            lead.flags = [Flag(each.code, each.message) for each in findings]
            lead.flags += self._lasting_flags()

    def _voided(self) -> SecondReading | None:
        was_read = any(operation.second_reading for operation in self.item)
        reason = gettext_noop("It was changed in review, after the second reading.")
        return SecondReading("unchecked", reason) if was_read else None

    def _lasting_flags(self) -> list[Flag]:
        """Those that new words do not settle."""
        return [flag for flag in self.lead.flags if flag.code in (UNCITED.code, "guessed")]
