"""What is stored of a course's past: each version of its source, and each row's basis."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from teachers_aid.agent.revising.changes import BlockChange
from teachers_aid.agent.revising.editions import Block, Comparison, Edition
from teachers_aid.catalog import Entity
from teachers_aid.models import CourseSource, StoredCitation
from teachers_aid.outline import Outline
from teachers_aid.plan import Citation, SourceRecord
from teachers_aid.reading import Document


@dataclass
class Basis:
    citations: list[Citation] = field(default_factory=list)
    # The version of the source whose draft or revision gave it, or since which it is disputed.
    version: int | None = None


def outline_of(record: SourceRecord) -> Outline:
    return Outline.from_dict(record.outline, [Document.from_dict(d) for d in record.documents])


class History:
    """An earlier version is loaded only when a row still goes back to it."""

    def __init__(self, record: SourceRecord, old: Outline, new: Outline, tenant_key: str) -> None:
        self._citations = StoredCitation.objects.of_tenant(tenant_key)
        self._stored = CourseSource.objects.filter(
            course_key=str(record.course), series=record.series
        )
        self._versions = dict(self._stored.values_list("applied", "version"))
        self._old = old
        self._disputed = record.disputed
        self.latest = record.version
        self.now = Edition(new)
        self.since = cache(self._since)

    def versions_from(self, version: int | None) -> list[int]:
        """Newest first."""
        return sorted((v for v in self._versions.values() if v >= (version or 0)), reverse=True)

    def bases(self, kind: str, entity: Entity, ids: Collection[Any]) -> dict[str, Basis]:
        """By the row's id as text. `kind` is "lesson" or "question"."""
        found = {str(id): Basis(version=self._disputed.get(f"{kind} {id}")) for id in ids}
        for row in self._citations.in_batches(entity.model, ids):
            basis = found.setdefault(row.row_id, Basis())
            basis.citations.append(row.citation)
            basis.version = self._versions.get(row.applied_id)
        return found

    def change_of(self, block: Block, quote: str = "") -> BlockChange:
        """What has become of a block since the last version that had it."""
        comparisons = map(self.since, self.versions_from(None))
        had_it = (each for each in comparisons if each.then.holds(block.words))
        comparison = next(had_it, None) or Comparison(Edition(None), self.now)
        return BlockChange(block, comparison.successor(block, quote))

    def _since(self, version: int) -> Comparison:
        if version == self.latest:
            return Comparison(Edition(self._old), self.now)
        record = SourceRecord.model_validate(self._stored.get(version=version).record)
        return Comparison(Edition(outline_of(record)), self.now)
