"""Tells a removal that makes room for a successor from one that loses something."""

from __future__ import annotations

from collections.abc import Sequence

from teachers_aid.catalog import EntityCatalog
from teachers_aid.course import QuestionLayout
from teachers_aid.course.proposed_questions import is_answer
from teachers_aid.plan import ChangeOperation
from teachers_aid.proposals.review.edits import question_layout
from teachers_aid.proposals.wording import removes


def replaced_by(catalog: EntityCatalog, item: Sequence[ChangeOperation]) -> list[ChangeOperation]:
    """The parts that take out a new question's one predecessor, or answers that get new ones.

    It goes by what the operations do, and by nothing that the plan claims.
    """
    lead, *parts = item
    if (layout := question_layout(catalog, lead)) is None:
        return []
    gone = [part for part in parts if removes(part) and not _takes_more(layout, part)]
    if lead.action == "create":
        questions = {_question_in(catalog, layout, part) for part in gone}
        return gone if len(questions) == 1 and None not in questions else []
    answers = [part for part in parts if is_answer(layout, lead, part)]
    gone = [part for part in gone if part in answers]
    return gone if len(gone) <= sum(part.action == "create" for part in answers) else []


def _takes_more(layout: QuestionLayout, part: ChangeOperation) -> bool:
    """Than a question with its answers, or one answer."""
    own = layout.option.name if layout.option and part.entity == layout.question.name else None
    is_in_use = part.action == "delete" and part.learner_records > 0
    return is_in_use or any(casualty.entity != own for casualty in part.cascade)


def _question_in(
    catalog: EntityCatalog, layout: QuestionLayout, part: ChangeOperation
) -> str | None:
    if part.entity == layout.question.name:
        return str(part.id)
    entity = catalog.entities.get(part.entity)
    relation = entity.relations.get(part.relation or "") if entity else None
    return str(part.target) if relation and relation.target is layout.question else None
