"""What an audit found."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from teachers_aid.agent.result import Result
from teachers_aid.plan import Citation, SecondReading, Verdict, to_json
from teachers_aid.translation import gettext as _

# What needs a person comes first.
VERDICT_ORDER: tuple[Verdict, ...] = ("disputed", "not_in_source", "unchecked", "agreed")


@dataclass(frozen=True)
class AuditItem:
    entity: str
    id: Any
    # A lesson's title, or a question's prompt.
    label: str
    reading: SecondReading
    citations: list[Citation]
    # Whether the report's plan has a correction for it.
    has_correction: bool = False

    @property
    def verdict(self) -> Verdict:
        return self.reading.verdict

    @property
    def reason(self) -> str:
        return _(self.reading.reason)

    def to_dict(self) -> dict[str, Any]:
        places = [
            {"source": c.source, "location": c.location, "quote": c.quote} for c in self.citations
        ]
        return {
            "entity": self.entity,
            "id": to_json(self.id),
            "label": self.label,
            **to_json(asdict(self.reading)),
            "citations": places,
            "has_correction": self.has_correction,
        }


@dataclass
class AuditReport(Result):
    """Its plan has only corrections, and each is left out until a person keeps it."""

    items: list[AuditItem] = field(default_factory=list)

    def by_urgency(self) -> list[AuditItem]:
        return sorted(self.items, key=lambda item: VERDICT_ORDER.index(item.verdict))
