"""Each file as a strip of its sections, coloured by what became of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from teachers_aid.agent.coverage import Coverage, LeftPicture, LessonCoverage, SectionCoverage
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.review.sources import ProposalSources

FATES = {
    "used": _("Used"),
    "dropped": _("Dropped in review"),
    "questions": _("Only its questions are used"),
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
        return sum(band.fate in ("used", "questions") for band in self.bands)

    @property
    def legend(self) -> list[tuple[str, Any]]:
        present = {band.fate for band in self.bands}
        return [(fate, label) for fate, label in FATES.items() if fate in present]


def strips(plan: PresentedPlan) -> list[Strip]:
    if not plan.proposal.coverage:
        return []
    coverage = Coverage.from_dict(plan.proposal.coverage)
    fates = _Fates(plan)
    files = defaultdict(list)
    for section in coverage.counted:
        files[section.source].append(section)
    return [
        Strip(
            name,
            list(_bands(sections, fates)),
            [picture for picture in coverage.pictures if picture.source == name],
        )
        for name, sections in files.items()
    ]


def untested(plan: PresentedPlan) -> list[LessonCoverage]:
    """As it was drafted."""
    stored = plan.proposal.coverage
    return Coverage.from_dict(stored).untested if stored else []


class _Fates:
    def __init__(self, plan: PresentedPlan) -> None:
        self._items = plan.by_key
        self._sources = ProposalSources(plan.proposal)
        self._kept = {str(item.lead.row_id) for item in plan.kept if item.is_detail}

    def of(self, section: SectionCoverage) -> str:
        items = [self._items[key] for key in section.keys if key in self._items]
        if not (items and all(item.is_dropped for item in items)):
            return section.status
        if any(self._kept & self._sources.questions_on(item.lead) for item in items):
            return "questions"
        return "skipped" if all(item.is_left_out for item in items) else "dropped"


def _bands(sections: Sequence[SectionCoverage], fates: _Fates) -> Iterator[Band]:
    total, start = sum(section.characters for section in sections) or 1, 0.0
    for section in sections:
        width = 100 * section.characters / total
        yield Band(section, fates.of(section), f"{start:.3f}", f"{width:.3f}")
        start += width
