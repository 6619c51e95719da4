"""What a second reading of the source made of a lesson or a question."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from teachers_aid.translation import gettext_noop

Verdict = Literal["agreed", "disputed", "not_in_source", "unchecked"]
DifferenceKind = Literal["changed", "dropped", "invented", "language"]


@dataclass(frozen=True, slots=True)
class Difference:
    """One way in which a lesson departs from its source. Both quotes stand in their texts."""

    kind: DifferenceKind
    reason: str
    # Empty for what was invented.
    source_words: str = ""
    # Empty for what was dropped.
    lesson_words: str = ""


@dataclass(frozen=True, slots=True)
class SecondReading:
    verdict: Verdict
    # A sentence for the reviewer.
    reason: str = ""
    # The source's words that settle a question.
    quote: str = ""
    # The options that the reader took for right, or its own short answer.
    supported: tuple[str, ...] = ()
    differences: tuple[Difference, ...] = ()
    # The reason in English, for the model that mends a question. It is not stored.
    for_writer: str = field(default="", compare=False, repr=False)

    @property
    def objects(self) -> bool:
        """Whether the item should not go to learners as it is."""
        return self.verdict in ("disputed", "not_in_source")

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "for_writer"}


UNCHECKED = SecondReading("unchecked", gettext_noop("No second reading took place."))
