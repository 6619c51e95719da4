"""Which of a proposal's items one page of the review shows."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from django.core.paginator import Paginator
from django.utils.translation import gettext_lazy as _

from teachers_aid.models import ProposedOperation
from teachers_aid.proposals.presenter.items import Item
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.wording import MARKS, VERDICTS

Decision = ProposedOperation.Decision
ITEMS_PER_PAGE = 100
EVERYTHING, EXCEPTIONS = "all", "exceptions"
FILTERS: dict[str, Any] = {
    "changed": _("Changed by others"),
    **MARKS,
    **VERDICTS,
    "left_out": _("Left out"),
    "neither": _("Neither agreed nor read"),
    **{each.value: each.label for each in (Decision.OPEN, Decision.KEPT, Decision.DROPPED)},
}


class Listing:
    """Decisions shorten a filtered list, so its pages are found by an item and not by a number.

    `from` names the item that the page starts with, and `at` one that it must have.
    """

    def __init__(self, plan: PresentedPlan, query: Mapping[str, Any], default: str) -> None:
        self._plan = plan
        has_place = any(name in query for name in ("page", "at", "from"))
        show = query.get("show") or (EVERYTHING if has_place else default)
        self.triage = plan.triage if show == EXCEPTIONS else None
        self.show = show if self.triage or show in FILTERS else EVERYTHING
        at, first = (plan.by_key.get(query.get(name, "")) for name in ("at", "from"))
        self._listed = self._list(at or first)
        self.count = len(self._listed)
        if at:
            self.start = self._listed.index(at) // ITEMS_PER_PAGE * ITEMS_PER_PAGE
        elif first:
            self.start = self._listed.index(first)
        else:
            page = Paginator(self._listed, ITEMS_PER_PAGE).get_page(query.get("page"))
            self.start = (page.number - 1) * ITEMS_PER_PAGE
        self.end = min(self.start + ITEMS_PER_PAGE, self.count)
        self.items = self._listed[self.start : self.end]

    @property
    def pages(self) -> int:
        return math.ceil(self.count / ITEMS_PER_PAGE) or 1

    @property
    def previous(self) -> Item | None:
        return self._listed[max(self.start - ITEMS_PER_PAGE, 0)] if self.start else None

    @property
    def next(self) -> Item | None:
        return self._listed[self.end] if self.end < self.count else None

    @property
    def undecided(self) -> tuple[int, int]:
        """How many of the listed items still wait for this person: in all, and on other pages."""
        waiting = {item for item in self._listed if item.decision == "open" or item.is_left_out}
        return len(waiting), len(waiting - set(self.items))

    def filters(self) -> list[dict[str, Any]]:
        plan = self._plan
        # These change as one decides, so they are offered even while they are empty.
        always = {self.show, *((Decision.OPEN, Decision.DROPPED) if plan.is_open else ())}
        # These are long, and only the page of approval leads to them.
        never = {Decision.KEPT, "neither", *(() if plan.is_open else (Decision.OPEN,))}
        labels = FILTERS | (
            {"dropped": _("Dropped or left out")} if plan.counts["left_out"] else {}
        )
        return [
            {"name": name, "label": label, "count": plan.counts[name]}
            for name, label in labels.items()
            if name in always or (plan.counts[name] and name not in never)
        ]

    def _list(self, wanted: Item | None) -> list[Item]:
        """The wanted item stays in its place, even if a decision has just taken it off the list."""
        if self.triage:
            items = self.triage.items
            return items if wanted is None or wanted in items else [wanted, *items]
        return [
            item
            for item in self._plan.items
            if self.show == EVERYTHING or self.show in item.filters or item is wanted
        ]
