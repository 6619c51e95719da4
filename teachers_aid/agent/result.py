from __future__ import annotations

from dataclasses import dataclass, field

from teachers_aid.agent.coverage import Coverage
from teachers_aid.chat import Message, Usage
from teachers_aid.plan import ChangePlan
from teachers_aid.tools.desk import Adaptation
from teachers_aid.translation import gettext as _


@dataclass
class Result:
    # What the model said, or the app's account of the work.
    summary: str
    plan: ChangePlan
    history: list[Message] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    # What was cut short or left out, a sentence each.
    notices: list[str] = field(default_factory=list)
    coverage: Coverage | None = None
    # Why the work ended early, if it did. What was proposed until then is in the plan.
    error: str = ""
    # The same call again would pay only for the sections that are missing.
    can_resume: bool = False
    # What this work added to the plan's needs_action.
    needs_action: list[str] = field(default_factory=list)
    # Work on a whole course that a chat has handed over, and not started.
    adaptations: list[Adaptation] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.notices = list(dict.fromkeys(self.notices))

    @property
    def reply(self) -> str:
        """All that the teacher should be told."""
        parts = [self.summary, *self.notices]
        if self.can_resume:
            parts.append(
                _("Run it again to finish: sections that are done are not paid for twice.")
            )
        parts += [
            (
                _("Not started yet: adapting “%(title)s” in a copy. %(instruction)s")
                if job.copy
                else _("Not started yet: adapting “%(title)s”. %(instruction)s")
            )
            % {"title": job.title, "instruction": job.instruction}
            for job in self.adaptations
        ]
        parts += [
            _("Needs your action: %(action)s") % {"action": action} for action in self.needs_action
        ]
        return "\n\n".join(part for part in parts if part)

    @property
    def has_proposals(self) -> bool:
        return bool(self.plan.operations or self.plan.left_out)


def as_incomplete(share: str, title: str, summary: str) -> tuple[str, str]:
    """A plan's title and a result's summary, where only that share of the work was done."""
    return (
        _("Incomplete (%(share)s): %(title)s") % {"share": share, "title": title},
        _("Incomplete: %(share)s. %(summary)s") % {"share": share, "summary": summary},
    )
