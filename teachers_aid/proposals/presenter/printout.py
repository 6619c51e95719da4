"""A whole proposal in one run of text, as the admin and the command give it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from teachers_aid.agent.coverage import Coverage
from teachers_aid.proposals.presenter.card import Card
from teachers_aid.proposals.presenter.cards import Cards
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.presenter.signing import Signing


@dataclass(frozen=True)
class Group:
    # Empty where the plan is one outline.
    title: str
    cards: list[Card]
    # Whether it holds what is left once the exceptions and the sample are out.
    is_rest: bool = False


class Printout:
    def __init__(self, plan: PresentedPlan) -> None:
        self.plan = plan
        self.proposal = plan.proposal
        self.signing = Signing(plan)

    @cached_property
    def groups(self) -> list[Group]:
        """All but what a reviewer dropped. What needs a person comes first."""
        items = [item for item in self.plan.items if item.is_left_out or not item.is_dropped]
        cards = {card.item: card for card in Cards(self.plan, items)}
        if (triage := self.plan.triage) is None:
            return [Group("", list(cards.values()))]
        needed, sample = (
            [cards.pop(item) for item in some if item in cards]
            for some in (triage.needed, triage.sample)
        )
        groups = (
            Group(_("Needs a person"), needed),
            Group(_("A random sample of the rest"), sample),
            Group(_("Everything else"), list(cards.values()), is_rest=True),
        )
        return [group for group in groups if group.cards]

    @property
    def problems(self) -> list[str]:
        """Why it cannot be applied to the site as it is now."""
        plan = self.plan
        stale = [f"{item.title}: {problem}" for item in plan.kept for problem in item.problems]
        return stale + ([plan.objections] if plan.objections else [])

    @property
    def coverage(self) -> Coverage | None:
        return Coverage.from_dict(self.proposal.coverage) if self.proposal.coverage else None
