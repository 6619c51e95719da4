"""Follows what items need of each other, touching only the rows concerned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from django.db.models import QuerySet

from teachers_aid.models import ProposedOperation

Decision = ProposedOperation.Decision


def take_out(lead: ProposedOperation) -> set[str]:
    """Drop the item and all that needs it. Returns the keys of those items."""

    def dependants(items: Collection[str]) -> Iterable[str]:
        found = ProposedOperation.objects.filter(needs__in=_rows(lead, items))
        return found.kept().values_list("item", flat=True)

    gone = _closure(lead.key, dependants)
    _rows(lead, gone).update(decision=Decision.DROPPED, dropped_with=lead.key, left_out=False)
    return gone


def with_dependants(lead: ProposedOperation) -> set[str]:
    """The keys of the item and of all that needs it, dropped or not."""
    rows = ProposedOperation.objects.values_list("item", flat=True)
    return _closure(lead.key, lambda items: rows.filter(needs__in=_rows(lead, items)))


def bring_back(lead: ProposedOperation) -> set[str]:
    """Undo a drop. Returns the keys of the items that are in the plan again."""
    needed = _closure(lead.key, lambda items: (need for _, need in _dropped_needs(lead, items)))
    dropped = lead.proposal.operations.filter(decision=Decision.DROPPED)
    followers = set(dropped.filter(dropped_with=lead.key).values_list("item", flat=True)) - needed
    needers = defaultdict(list)
    for item, need in _dropped_needs(lead, followers):
        needers[need].append(item)
    for missing in set(needers) - needed - followers:
        # These also need an item that stays out, so they wait for that one instead.
        held = _closure(missing, lambda items: (each for i in items for each in needers[i]))
        _rows(lead, held & followers).update(dropped_with=missing)
        followers -= held
    _rows(lead, needed | followers).update(decision=Decision.OPEN, dropped_with="", left_out=False)
    # The reviewer left these out when they brought back only a part of what a drop took.
    dropped.filter(dropped_with__in=needed).update(dropped_with="")
    return needed | followers


def _rows(lead: ProposedOperation, items: Collection[str]) -> QuerySet[ProposedOperation]:
    return ProposedOperation.objects.filter(proposal=lead.proposal_id, item__in=items).order_by()


def _dropped_needs(lead: ProposedOperation, items: Collection[str]) -> Iterable[tuple[str, str]]:
    rows = _rows(lead, items).filter(needs__decision=Decision.DROPPED)
    return rows.values_list("item", "needs__item")


def _closure(start: str, step: Callable[[Collection[str]], Iterable[str]]) -> set[str]:
    found, newest = {start}, {start}
    while newest := set(step(newest)) - found:
        found |= newest
    return found
