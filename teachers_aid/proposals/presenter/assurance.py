"""What stands behind the items that are approved: a second reading, a person, or neither."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from teachers_aid.proposals.presenter.items import Item


@dataclass(frozen=True)
class Assurance:
    items: int
    agreed: int
    read: int
    both: int
    neither: int
    # Of those, the courses, modules and tests: they have no text for a second reading.
    containers: int
    # In the plan although the second reading objected.
    objected: int

    @classmethod
    def of(cls, kept: Sequence[Item]) -> Assurance:
        agreed = {item for item in kept if item.verdict == "agreed"}
        read = {item for item in kept if item.is_read}
        neither = set(kept) - agreed - read
        return cls(
            len(kept),
            len(agreed),
            len(read),
            len(agreed & read),
            len(neither),
            sum(item.lead.entity in ("course", "module", "test") for item in neither),
            sum(item.is_objected_to for item in kept),
        )

    def __str__(self) -> str:
        return " ".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        counts = vars(self)
        yield (
            ngettext(
                "Of %(items)d item: %(agreed)d agreed by a second reading, "
                "%(read)d read by a person, %(neither)d neither.",
                "Of %(items)d items: %(agreed)d agreed by a second reading, "
                "%(read)d read by a person, %(neither)d neither.",
                self.items,
            )
            % counts
        )
        if self.containers:
            yield (
                ngettext(
                    "%(containers)d of the last is only the title of a course, module or test.",
                    "%(containers)d of the last are only titles of courses, modules and tests.",
                    self.containers,
                )
                % counts
            )
        if self.both:
            yield _("Both agreed and read: %(both)d.") % counts
        if self.objected:
            yield _("Included against the second reading: %(objected)d.") % counts
