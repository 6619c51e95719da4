"""Review by exception: the items that need a person, and a random sample of the rest."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.crypto import salted_hmac

from teachers_aid.proposals.presenter.items import Item

MIN_SAMPLE, MAX_SAMPLE = 5, 20


@dataclass(frozen=True)
class Triage:
    """The sample is the same each time that one person asks."""

    needed: list[Item]
    sample: list[Item]
    # How many lessons and questions the sample is drawn from.
    rest: int

    @property
    def items(self) -> list[Item]:
        return self.needed + self.sample

    @property
    def unread(self) -> list[Item]:
        """Those that need a person, are in the plan, and that this person has not kept."""
        return [item for item in self.needed if item.decision == "open"]

    @classmethod
    def of(cls, items: Sequence[Item], seed: str) -> Triage | None:
        if not any(item.verdict == "agreed" or item.is_objected_to for item in items):
            return None
        needed = [item for item in items if _is_urgent(item) or _is_doubtful(item)]
        taken = set(needed)
        rest = [item for item in items if item not in taken and item.has_content]
        size = min(max(math.isqrt(len(rest)), MIN_SAMPLE), MAX_SAMPLE)

        def lot(item: Item) -> bytes:
            # By the site's secret, so that whoever writes a plan cannot know what will be read.
            return salted_hmac(__name__, f"{seed} {item.key}", algorithm="sha256").digest()

        drawn = set(sorted(rest, key=lot)[:size])
        needed.sort(key=lambda item: not _is_urgent(item))
        return cls(needed, [item for item in rest if item in drawn], len(rest))


def _is_urgent(item: Item) -> bool:
    return item.is_objected_to or item.is_left_out or item.is_edited or bool(item.problems)


def _is_doubtful(item: Item) -> bool:
    return bool(item.marks or item.news) or item.verdict == "unchecked"
