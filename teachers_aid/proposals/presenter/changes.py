"""What others have changed in a proposal, which one person has not seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from teachers_aid.models import ProposalEvent
from teachers_aid.plan import ChangeOperation
from teachers_aid.proposals import history
from teachers_aid.proposals.presenter.cards import Cards
from teachers_aid.proposals.presenter.items import Item
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.presenter.values import Shown


@dataclass(frozen=True)
class Change:
    # As history.event_json() gives it.
    event: dict[str, Any]
    item: Item | None
    # How many other items it took along.
    along: int
    # With an item's last edit: the item before the first unseen one, and as it is now.
    difference: Shown | None


def unseen_changes(plan: PresentedPlan) -> list[Change]:
    if not plan.is_open:
        return []
    events = [event for event in plan.seen.all_news() if _matters(event, plan)]
    edits = [event for event in events if event.action in history.EDITS]
    first, last = {e.item: e.pk for e in reversed(edits)}, {e.item: e.pk for e in edits}
    stored = ProposalEvent.objects.only("item", "before").in_bulk(first.values()).values()
    shown = _compare(plan, {event.item: event.before for event in stored if event.before})
    return [
        Change(
            history.event_json(event),
            plan.by_key.get(event.item),
            len(event.along),
            shown.get(event.item) if last.get(event.item) == event.pk else None,
        )
        for event in events
    ]


def differences(changes: Sequence[Change]) -> dict[str, Shown]:
    """By the key of their item."""
    return {each.item.key: each.difference for each in changes if each.item and each.difference}


def _matters(event: ProposalEvent, plan: PresentedPlan) -> bool:
    """An edit of what has since been dropped does not."""
    item = plan.by_key.get(event.item)
    return not (event.action in history.EDITS and item and item.is_dropped)


def _compare(plan: PresentedPlan, befores: dict[str, Any]) -> dict[str, Shown]:
    now = [plan.by_key[key] for key in befores if key in plan.by_key]
    then = [
        replace(item, operations=list(map(ChangeOperation.from_stored, befores[item.key])))
        for item in now
    ]
    for item in then:
        plan.withhold(item)
    cards = list(Cards(plan, then + now)) if now else []
    return {
        new.item.key: Shown("", old.as_text(), new.as_text())
        for old, new in zip(cards[: len(now)], cards[len(now) :], strict=True)
    }
