"""A proposal's events: who did what, and from that, what each person has seen of each item."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _

from teachers_aid.models import Proposal, ProposalEvent
from teachers_aid.scope import Scope
from teachers_aid.storable import storable

# Whoever does one of these has the item before them, as it then stands.
_READINGS = ("kept", "dropped", "restored", "edited", "added")
# Nobody has seen the outcome of these, not even the person who set them off.
_UNREAD = ("rewritten", "revised", "rechecked")
EDITS = ("edited", "rewritten")
CHANGES = ("dropped", "restored", "edited", "added", *_UNREAD)
WRITINGS = ("started", "created", "edited", "added", "rewritten")
# Whoever does one of these has been given every change so far.
_BRIEFINGS = ("approved", "shown")
# Too many or too slight for a list of what happened.
ROUTINE = ("kept", "shown")
_DEEDS = {
    "started": _("started it"),
    "created": _("handed it in"),
    "dropped": _("dropped an item"),
    "restored": _("brought an item back"),
    "edited": _("edited an item"),
    "added": _("added an item"),
    "rewritten": _("had an item rewritten"),
    "revised": _("had the assistant change items"),
    "rechecked": _("checked it against the site again"),
    "approved": _("approved it"),
    "waived": _("applied it under a waiver"),
    "rejected": _("rejected it"),
    "withdrawn": _("withdrew it"),
    "applied": _("applied it"),
    "undone": _("applied its undo"),
}


def log(proposal: Proposal, scope: Scope, action: str, detail: str = "", **about: Any) -> None:
    ProposalEvent.objects.create(
        proposal=proposal,
        actor_key=scope.user_key,
        actor_name=scope.name[:255],
        by_person=scope.kind == "person",
        action=action,
        detail=storable(detail),
        version=proposal.version,
        **about,
    )


def note_shown(proposal: Proposal, scope: Scope) -> None:
    """For a door with no decisions on items: the person was shown it whole, as it was fetched."""
    if proposal.status in (Proposal.Status.PENDING, Proposal.Status.APPROVED):
        shown = proposal.events.filter(action="shown", version=proposal.version)
        if not any(is_by(event, scope) for event in shown):
            log(proposal, scope, "shown")


def version_shown(proposal: Proposal, scope: Scope) -> int:
    """The last that note_shown() has for this person, or else today's."""
    shown = proposal.events.filter(action="shown").order_by("-pk")
    return next((event.version for event in shown if is_by(event, scope)), proposal.version)


def is_same(scope: Scope, key: str, name: str) -> bool:
    """Someone with no account is known by their name alone."""
    return scope.user_key == key and bool(key or scope.name[:255] == name)


def is_by(event: ProposalEvent, scope: Scope) -> bool:
    return is_same(scope, event.actor_key, event.actor_name)


def is_news(event: ProposalEvent, scope: Scope) -> bool:
    """Whether the person can know of this change only by being shown it."""
    return event.action in _UNREAD or not is_by(event, scope)


def items_of(event: ProposalEvent) -> list[str]:
    return [key for key in (event.item, *event.along) if key]


def changes_since(proposal: Proposal, version: int) -> list[ProposalEvent]:
    if version >= proposal.changed_in:
        return []
    return list(proposal.events.filter(version__gt=max(version, 0), action__in=CHANGES))


def event_json(event: ProposalEvent) -> dict[str, Any]:
    return {
        "at": event.at,
        "who": event.actor_name,
        "action": event.action,
        "did": _DEEDS.get(event.action, event.action),
        "detail": event.detail,
        "item": event.item,
    }


def sentence(event: Mapping[str, Any]) -> str:
    """Of event_json(), such as "ada edited an item: Fire"."""
    return f"{event['who']} {event['did']}" + (f": {event['detail']}" if event["detail"] else "")


def told(events: Iterable[ProposalEvent]) -> str:
    return "; ".join(dict.fromkeys(sentence(event_json(event)) for event in events))


class Seen:
    """What one person has seen of a proposal. A change reopens an item for everyone else."""

    def __init__(self, proposal: Proposal, scope: Scope) -> None:
        self._scope = scope
        self.events = list(proposal.events.defer("before"))
        self.edited = {event.item for event in self.events if event.action in EDITS}
        # By item: each reading of it as it stands, and the changes that this person has not seen.
        self._readings: dict[str, list[ProposalEvent]] = defaultdict(list)
        self._news: dict[str, list[ProposalEvent]] = defaultdict(list)
        self._briefed = -1
        for event in self.events:
            self._replay(event)

    def has_read(self, key: str) -> bool:
        return any(is_by(event, self._scope) for event in self._readings.get(key, ()))

    def decision(self, key: str, stored: str) -> str:
        """Kept, only by those who kept it. An older proposal does not say who that was."""
        is_anothers = stored == "kept" and key in self._readings and not self.has_read(key)
        return "open" if is_anothers else stored

    def is_read(self, key: str, stored: str) -> bool:
        """Whether any person has read the item as it stands."""
        readings = self._readings.get(key)
        return any(event.by_person for event in readings) if readings else stored == "kept"

    def readers(self, key: str) -> list[str]:
        """The names of the people who have read the item as it stands."""
        readings = self._readings.get(key, ())
        return list(dict.fromkeys(event.actor_name for event in readings if event.by_person))

    def news(self, key: str) -> list[ProposalEvent]:
        """The item's changes that this person has been shown nowhere."""
        return [event for event in self._news.get(key, ()) if event.version > self._briefed]

    def all_news(self) -> list[ProposalEvent]:
        events = {event for key in self._news for event in self.news(key)}
        return sorted(events, key=lambda event: event.pk)

    def is_overtaken(self) -> bool:
        """Whether this person has looked, and something has changed since without their seeing."""
        looks = (e for e in self.events if e.action in (*_READINGS, *_BRIEFINGS))
        first = next((event.version for event in looks if is_by(event, self._scope)), None)
        return first is not None and any(event.version > first for event in self.all_news())

    def _replay(self, event: ProposalEvent) -> None:
        if event.action in CHANGES:
            keys = items_of(event)
            for key in keys:
                self._readings.pop(key, None)
            if is_news(event, self._scope):
                # What a drop took along is no news of its own. "" stands for the whole plan.
                for key in [event.item] if event.action == "dropped" or not keys else keys:
                    self._news[key].append(event)
        is_own = is_by(event, self._scope)
        if event.action in _READINGS and event.item:
            self._readings[event.item].append(event)
            if is_own:
                self._news.pop(event.item, None)
        elif event.action in _BRIEFINGS and is_own:
            self._briefed = max(self._briefed, event.version)
