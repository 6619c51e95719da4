"""The first part of a draft, which settles its outline and reads its brief."""

from __future__ import annotations

from dataclasses import dataclass

from teachers_aid.agent.designing.brief import BriefReading
from teachers_aid.agent.designing.design import Designing
from teachers_aid.agent.designing.form import Filled
from teachers_aid.agent.designing.reshaping import reshaped
from teachers_aid.agent.designing.topics import design_tasks
from teachers_aid.agent.jobs.work import Stages
from teachers_aid.chat.tasks import BriefRead, Designed, ReadBrief
from teachers_aid.outline import Outline
from teachers_aid.translation import gettext as _


@dataclass(frozen=True)
class Preparation:
    outline: Outline
    # None where no model has read the brief.
    wishes: BriefRead | None = None
    # Why the outline is still the plain one, where a design was tried.
    failure: str = ""


class DesignStage:
    """A draft can do without any of its work."""

    def __init__(self, outline: Outline, brief: str, *, may_reshape: bool) -> None:
        self._plain, self._brief = outline, brief
        self.pieces = [Designing(t) for t in design_tasks(outline, brief)] if may_reshape else []
        self._reading = BriefReading(ReadBrief(brief)) if brief.strip() else None
        self._designed: Outline | None = None

    def __call__(self, stages: Stages) -> Preparation:
        wishes = None
        if self._reading:
            wishes = self._reading.answer_in(stages.outcome(self._reading, optional=True))
        outcomes = [stages.outcome(piece, optional=True) for piece in self.pieces]
        if not outcomes or not all(each.finished and each.answer for each in outcomes):
            return Preparation(self._plain, wishes, _failure(outcomes))
        if self._designed is None:
            answers = map(Designing.answer_in, self.pieces, outcomes)
            pieces: list[Designed] = [answer for answer in answers if answer]
            self._designed = reshaped(self._plain, pieces, self._brief)
        if cause := self._objection(self._designed):
            return Preparation(self._plain, wishes, cause)
        return Preparation(self._designed, wishes)

    def _objection(self, designed: Outline) -> str:
        """Only a brief can be a reason to leave out most of a file."""
        kept, had = (
            sum(each.sources.size(lesson.parts) for lesson in each.lessons)
            for each in (designed, self._plain)
        )
        is_too_little = not designed.lessons or (2 * kept < had and not self._reading)
        return _("The model left out most of the text.") if is_too_little else ""


def _failure(outcomes: list[Filled]) -> str:
    causes = (
        each.failure or each.retried * _("It failed in an earlier attempt.") for each in outcomes
    )
    return next(filter(None, causes), "")
