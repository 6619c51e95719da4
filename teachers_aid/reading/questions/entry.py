from __future__ import annotations

from dataclasses import dataclass, field

from teachers_aid.reading.questions.columns import Column
from teachers_aid.translation import gettext as _

_PROMPT_CHARS_SHOWN = 40


@dataclass
class Entry:
    """A question as typed, before its key is understood."""

    row: int
    prompt: str
    type: str
    explanation: str
    number: str = ""
    # By position from 1. An empty cell keeps its position, since keys count it.
    options: dict[int, str] = field(default_factory=dict)
    feedback: dict[int, str] = field(default_factory=dict)
    if_wrong: str = ""  # The feedback on wrong options that have none of their own.
    keys: dict[Column, str] = field(default_factory=dict)
    # The positions of the correct options, where the layout itself says which they are.
    marked: set[int] | None = None
    has_order: bool = True
    fault: str = ""


class UnreadableRow(Exception):
    """The cause, worded to follow "Row 7"."""

    def at(self, place: str, prompt: str) -> str:
        """With the words by which a teacher knows the question."""
        if prompt:
            cut = "…" if len(prompt) > _PROMPT_CHARS_SHOWN else ""
            place += f' ("{prompt[:_PROMPT_CHARS_SHOWN].rstrip()}{cut}")'
        # Translators: as in "Row 7" and "has no correct answer".
        problem = _("%(place)s %(fault)s.") % {"place": place, "fault": self}
        return " ".join(problem.split())


class StrayKey(UnreadableRow):
    """In one row a slip. In most rows, a sign that the column is not the key."""
