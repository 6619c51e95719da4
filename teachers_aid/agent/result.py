from __future__ import annotations

from dataclasses import dataclass, field

from teachers_aid.agent.coverage import Coverage
from teachers_aid.chat import Message, Usage
from teachers_aid.plan import ChangePlan


@dataclass
class Result:
    # For the teacher. It ends with the notices.
    reply: str
    plan: ChangePlan
    history: list[Message] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    # What was cut short or left out, a sentence each.
    notices: list[str] = field(default_factory=list)
    coverage: Coverage | None = None
    # Why the work ended early, if it did. What was proposed until then is in the plan.
    error: str = ""

    def __post_init__(self) -> None:
        self.notices = list(dict.fromkeys(self.notices))
        self.reply = "\n\n".join(part for part in (self.reply, *self.notices) if part)

    @property
    def has_proposals(self) -> bool:
        return bool(self.plan.operations)
