"""A whole proposal, checked against the site as it is now."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.db.models import Count, F
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from teachers_aid.catalog import HIERARCHY, ScopedRows, get_catalog
from teachers_aid.errors import ScopeError, explain
from teachers_aid.models import Proposal, ProposedOperation
from teachers_aid.plan import Action, Casualty, ChangeOperation, digest_of
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.presenter.items import Item, as_outline, group
from teachers_aid.proposals.review import OPEN_TO_REVIEW
from teachers_aid.proposals.review.edits import may_view
from teachers_aid.proposals.wording import counted, word

Decision = ProposedOperation.Decision
MARKS = {
    "stale": _("Cannot be applied"),
    "live": _("Visible to learners"),
    "delete": _("Removes something"),
    "flagged": _("Flagged"),
    "uncited": _("No source found"),
}
_ACTIONS: dict[Action, Any] = {
    "create": _("Adds"),
    "update": _("Changes"),
    "delete": _("Deletes"),
    "attach": _("Makes links for"),
    "detach": _("Removes links of"),
}
_EVENTS = {
    "started": _("started it"),
    "created": _("handed it in"),
    "kept": _("kept an item"),
    "dropped": _("dropped an item"),
    "restored": _("brought an item back"),
    "edited": _("edited an item"),
    "rewritten": _("had an item rewritten"),
    "rechecked": _("checked it against the site again"),
    "approved": _("approved it"),
    "waived": _("applied it under a waiver"),
    "rejected": _("rejected it"),
    "applied": _("applied it"),
}


class PresentedPlan:
    """It takes the same number of queries for a plan of any length."""

    def __init__(self, proposals: Proposals, proposal: Proposal) -> None:
        self.proposal = proposal
        self.is_open = proposal.status in OPEN_TO_REVIEW
        self.is_applied = proposal.status == Proposal.Status.APPLIED
        # What stands against the plan as a whole.
        self.objections = ""
        rows = list(proposal.operations.all())
        self._operations = {row.key: row.operation for row in rows}
        self._kept = [row.key for row in rows if row.decision != Decision.DROPPED]
        problems = self._assess(proposals) if self.is_open else {}
        items = group(get_catalog(), rows, self._operations, problems)
        reader = ScopedRows(get_catalog(), proposals.scope, check_permissions=True)
        for item in items:
            _withhold(item, reader)
        # An undo runs backwards through the course.
        self.items = as_outline(get_catalog(), items[::-1] if proposal.undoes_id else items)

    @cached_property
    def kept(self) -> list[Item]:
        return [item for item in self.items if not item.is_dropped]

    @cached_property
    def digest(self) -> str:
        return digest_of(self._operations[key] for key in self._kept)

    @cached_property
    def counts(self) -> Counter[str]:
        """By decision, and for the items that are not dropped, by mark."""
        marks = Counter(mark for item in self.kept for mark in item.marks)
        return marks + Counter(item.decision for item in self.items)

    @property
    def is_blocked(self) -> bool:
        return bool(self.objections or self.counts["stale"] or not self.kept)

    def marked(self, name: str) -> list[Item]:
        return [item for item in self.items if item.matches(name)]

    def described(self, test: Callable[[ChangeOperation], bool]) -> list[str]:
        return [operation.description for item in self.kept for operation in item.those(test)]

    def effects(self) -> list[tuple[Any, str]]:
        """Such as ("Adds", "1 course, 4 lessons")."""
        made = Counter((each.action, each.entity) for item in self.kept for each in item.headlines)
        names = dict.fromkeys([*HIERARCHY, *(name for _action, name in made)])
        listed = (
            (verb, ", ".join(counted(n, made[action, n]) for n in names if made[action, n]))
            for action, verb in _ACTIONS.items()
        )
        return [(verb, things) for verb, things in listed if things]

    def history(self) -> list[dict[str, Any]]:
        """Who did what, less the items that were only kept."""
        return [
            {
                "at": event.at,
                "who": event.actor_name,
                "action": event.action,
                "did": _EVENTS.get(event.action, event.action),
                "detail": event.detail,
            }
            for event in self.proposal.events.exclude(action="kept")
        ]

    def _assess(self, proposals: Proposals) -> dict[str, str]:
        try:
            assessment = proposals.assess(self.proposal)
        except ScopeError as error:
            self.objections = explain(error)
            return {}
        self.objections = assessment.objections
        self._operations |= {operation.key: operation for operation in assessment.operations}
        return {each.operation.key: explain(each.refusal) for each in assessment.problems}


def _withhold(item: Item, reader: ScopedRows) -> None:
    """Take out the stored values that the reader may not view. All that is written stays."""

    def shown(casualty: Casualty) -> Casualty:
        entity = reader.catalog.entities.get(casualty.entity)
        is_hidden = entity is not None and not reader.may_view(entity)
        return replace(casualty, label=word(casualty.entity)) if is_hidden else casualty

    item.is_withheld = not may_view(reader, item.operations)
    for operation in item.operations:
        operation.cascade = list(map(shown, operation.cascade))
        operation.before = None if item.is_withheld else operation.before


def tally(proposal: Proposal) -> dict[str, int]:
    """How many items have each decision, without loading them."""
    leads = proposal.operations.filter(key=F("item")).order_by()
    found = dict(leads.values_list("decision").annotate(Count("pk")))
    return {decision: found.get(decision, 0) for decision in Decision.values}
