"""The answers to a revision's item about an out-of-date row: change it, not now, or keep mine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from teachers_aid.catalog import EntityCatalog
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation
from teachers_aid.proposals.wording import removes
from teachers_aid.translation import gettext as _

Effect = Literal["", "update", "replace", "add_beside", "delete", "take_out", "mine"]


def effect_of(catalog: EntityCatalog, item: Sequence[ChangeOperation]) -> Effect:
    """What keeping the item does to the out-of-date row. Empty for any other item."""
    lead = item[0]
    if lead.outdated is None:
        return ""
    if lead.action == "create":
        return "replace" if any(map(removes, item[1:])) else "add_beside"
    if removes(lead):
        return "delete" if lead.action == "delete" else "take_out"
    return "update" if len(item) > 1 or lead.attributes.keys() - _placing(catalog, lead) else "mine"


def kept_as_it_is(catalog: EntityCatalog, item: Sequence[ChangeOperation]) -> list[ChangeOperation]:
    """The row's words stay, and count as agreeing with the passage until that changes again."""
    lead = item[0]
    if lead.outdated is None:
        raise Refusal(_("This item is not about an out-of-date lesson or question."))
    # A lesson still moves with its section, as its siblings have made room for that.
    moves = _placing(catalog, lead) if lead.action == "update" and not removes(lead) else set()
    update = ChangeOperation.update(
        "question" if lead.relation else lead.entity,
        lead.outdated,
        {column: value for column, value in lead.attributes.items() if column in moves},
        citations=lead.citations,
        outdated=lead.outdated,
        reason=_("It stays as it is until its passage changes again."),
    )
    return [update]


def _placing(catalog: EntityCatalog, lead: ChangeOperation) -> set[str]:
    entity = catalog.entities.get(lead.entity)
    return {entity.roles.get("order", ""), *entity.parents} if entity else set()
