"""A whole proposal as one person sees it, checked against the site as it is now."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Any

from django.db.models import Count, F
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from teachers_aid.catalog import HIERARCHY, ScopedRows, get_catalog
from teachers_aid.catalog.labels import counted, word
from teachers_aid.errors import ScopeError, explain
from teachers_aid.models import Proposal, ProposalSource, ProposedOperation
from teachers_aid.plan import Casualty, ChangeOperation, digest_of
from teachers_aid.proposals import Proposals, history
from teachers_aid.proposals.approval import covers
from teachers_aid.proposals.presenter.assurance import Assurance
from teachers_aid.proposals.presenter.items import Item, as_outline, group
from teachers_aid.proposals.presenter.triage import Triage
from teachers_aid.proposals.review import OPEN_TO_REVIEW
from teachers_aid.proposals.review.edits import may_view
from teachers_aid.scope import Scope

Decision = ProposedOperation.Decision
_ACTIONS: dict[str, Any] = {
    "create": _("Adds"),
    "update": _("Changes"),
    "replace": _("Replaces"),
    "delete": _("Deletes"),
    "attach": _("Makes links for"),
    "detach": _("Removes links of"),
}


class PresentedPlan:
    """It takes the same number of queries for a plan of any length."""

    def __init__(self, proposals: Proposals, proposal: Proposal, *, recheck: bool = True) -> None:
        self.proposal = proposal
        self.scope = proposals.scope
        self.is_open = proposal.status in OPEN_TO_REVIEW
        self.is_applied = proposal.status == Proposal.Status.APPLIED
        self.seen = history.Seen(proposal, self.scope)
        # Says which of the site's rows this person may see.
        self.reader = ScopedRows(
            get_catalog(), self.scope, check_permissions=proposals.check_permissions
        )
        # What stands against the plan as a whole.
        self.objections = ""
        rows = list(proposal.operations.all())
        self._operations = {row.key: row.operation for row in rows}
        self._kept = [row.key for row in rows if row.decision != Decision.DROPPED]
        self._stored = [self._operations[key] for key in self._kept]
        problems = self._assess(proposals) if self.is_open and recheck else {}
        items = group(get_catalog(), rows, self._operations, problems)
        for item in items:
            self.withhold(item)
            self._add_readings(item)
        # An undo runs backwards through the course.
        self.items = as_outline(get_catalog(), items[::-1] if proposal.undoes_id else items)

    @cached_property
    def by_key(self) -> dict[str, Item]:
        return {item.key: item for item in self.items}

    @cached_property
    def kept(self) -> list[Item]:
        return [item for item in self.items if not item.is_dropped]

    @cached_property
    def operations(self) -> list[ChangeOperation]:
        """Those that would be applied, in their order."""
        return [self._operations[key] for key in self._kept]

    @cached_property
    def digest(self) -> str:
        """Of exactly what is shown, whatever has been stored since."""
        return digest_of(self.operations)

    def matches(self, digest: str) -> bool:
        """Whether an approval of that digest is one of what is shown."""
        return covers(digest, self._stored, self.operations)

    @cached_property
    def counts(self) -> Counter[str]:
        """How many items each filter has."""
        return Counter(name for item in self.items for name in item.filters)

    @property
    def dropped_in_review(self) -> int:
        return self.counts["dropped"] - self.counts["left_out"]

    @cached_property
    def assurance(self) -> Assurance:
        return Assurance.of(self.kept)

    @cached_property
    def triage(self) -> Triage | None:
        """None where there is nothing to decide, or no second reading to go by."""
        seed = f"{self.proposal.plan_id} {self.scope.name}"
        return Triage.of(self.items, seed) if self.is_open else None

    @cached_property
    def source_changes(self) -> list[str]:
        """Of a revision, a line each. Only these lines are fetched, and not the whole source."""
        stored = ProposalSource.objects.filter(proposal=self.proposal)
        return list(stored.values_list("record__changes", flat=True).first() or [])

    @property
    def reading_failure(self) -> str:
        """The commonest cause for which a second reading was tried and gave no verdict."""
        causes = Counter(filter(None, (item.unchecked_reason for item in self.kept)))
        return causes.most_common(1)[0][0] if causes else ""

    @property
    def is_blocked(self) -> bool:
        return bool(self.objections or self.counts["stale"] or not self.kept)

    @property
    def has_preview(self) -> bool:
        is_waiting = self.is_open or self.proposal.status == Proposal.Status.DRAFTING
        return is_waiting and any(item.has_content and not item.is_removal for item in self.kept)

    def marked(self, name: str) -> list[Item]:
        return [item for item in self.items if name in item.filters]

    def effects(self) -> list[tuple[Any, str]]:
        """Such as ("Adds", "1 course, 4 lessons")."""
        made = Counter[tuple[str, str]](
            ("replace" if item.is_successor and each is item.lead else each.action, each.entity)
            for item in self.kept
            for each in item.headlines
        )
        names = dict.fromkeys([*HIERARCHY, *(name for _action, name in made)])
        listed = (
            (verb, ", ".join(counted(n, made[action, n]) for n in names if made[action, n]))
            for action, verb in _ACTIONS.items()
        )
        return [(verb, things) for verb, things in listed if things]

    def history(self) -> list[dict[str, Any]]:
        events = (event for event in self.seen.events if event.action not in history.ROUTINE)
        return [history.event_json(event) for event in events]

    def withhold(self, item: Item) -> None:
        """Take out the stored values that the reader may not view. All that is written stays."""
        reader = self.reader

        def shown(casualty: Casualty) -> Casualty:
            entity = reader.catalog.entities.get(casualty.entity)
            is_hidden = entity is not None and not reader.may_view(entity)
            return replace(casualty, label=word(casualty.entity)) if is_hidden else casualty

        item.is_withheld = not may_view(reader, item.operations)
        for operation in item.operations:
            operation.cascade = list(map(shown, operation.cascade))
            operation.before = None if item.is_withheld else operation.before

    def _add_readings(self, item: Item) -> None:
        key, stored = item.key, item.rows[0].decision
        item.is_read = self.seen.is_read(key, stored)
        item.readers = self.seen.readers(key)
        item.is_edited = key in self.seen.edited
        if self.is_open:
            item.decision, item.news = self.seen.decision(key, stored), self.seen.news(key)

    def _assess(self, proposals: Proposals) -> dict[str, str]:
        try:
            assessment = proposals.assess(self.proposal)
        except ScopeError as error:
            self.objections = explain(error)
            return {}
        self.objections = assessment.objections
        self._operations |= {operation.key: operation for operation in assessment.operations}
        problems, may_view = assessment.problems, self.reader.may_view
        return {each.operation.key: explain(each.refusal, may_view) for each in problems}


def tally(proposal: Proposal, scope: Scope) -> Counter[str]:
    """PresentedPlan.counts for the decisions and "left_out", without loading the items."""
    seen, leads = history.Seen(proposal, scope), proposal.operations.filter(key=F("item"))
    kept = leads.filter(decision=Decision.KEPT).values_list("key", flat=True)
    counts = Counter(seen.decision(key, Decision.KEPT.value) for key in kept)
    others = leads.exclude(decision=Decision.KEPT).order_by().values_list("decision", "left_out")
    for decision, is_left_out, count in others.annotate(Count("pk")):
        counts.update({decision: count, "left_out": count * is_left_out})
    return counts
