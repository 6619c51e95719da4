"""Each file as a strip of its sections, coloured by what became of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from teachers_aid.agent.coverage import Coverage, LeftPicture, SectionCoverage
from teachers_aid.proposals.presenter.plan import PresentedPlan

FATES = {
    "used": _("Used"),
    "dropped": _("Dropped in review"),
    "skipped": _("Left out"),
    "failed": _("Failed"),
}


@dataclass(frozen=True)
class Band:
    section: SectionCoverage
    fate: str
    # Percentages of the strip, as text so that no locale writes them with a comma.
    start: str
    width: str

    @property
    def label(self) -> Any:
        return FATES[self.fate]


@dataclass(frozen=True)
class Strip:
    source: str
    bands: list[Band]
    pictures: list[LeftPicture]

    @property
    def used(self) -> int:
        return sum(band.fate == "used" for band in self.bands)

    @property
    def legend(self) -> list[tuple[str, Any]]:
        present = {band.fate for band in self.bands}
        return [(fate, label) for fate, label in FATES.items() if fate in present]


def strips(plan: PresentedPlan) -> list[Strip]:
    if not plan.proposal.coverage:
        return []
    coverage = Coverage.from_dict(plan.proposal.coverage)
    dropped = {item.key for item in plan.items if item.is_dropped}
    files = defaultdict(list)
    for section in coverage.counted:
        files[section.source].append(section)
    return [
        Strip(
            name,
            list(_bands(sections, dropped)),
            [picture for picture in coverage.pictures if picture.source == name],
        )
        for name, sections in files.items()
    ]


def _bands(sections: Sequence[SectionCoverage], dropped: set[str]) -> Iterator[Band]:
    total, start = sum(section.characters for section in sections) or 1, 0.0
    for section in sections:
        width = 100 * section.characters / total
        fate = "dropped" if section.keys and dropped.issuperset(section.keys) else section.status
        yield Band(section, fate, f"{start:.3f}", f"{width:.3f}")
        start += width
