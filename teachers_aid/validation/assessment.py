"""What a check makes of some operations."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from teachers_aid.errors import PlanError, Refusal
from teachers_aid.plan import ChangeOperation
from teachers_aid.validation import advice
from teachers_aid.validation.dependants import Dependants
from teachers_aid.validation.step import Step


@dataclass(frozen=True)
class Problem:
    number: int
    operation: ChangeOperation
    refusal: Refusal

    def __str__(self) -> str:
        operation = self.operation
        return f"Operation {self.number} ({operation.action} {operation.entity}): {self.refusal}"


@dataclass
class Assessment:
    steps: list[Step]
    problems: list[Problem]
    _dependants: Dependants
    # What the host's PLAN_VALIDATOR has against the plan as a whole, once it has been asked.
    objections: str = ""
    # False where all was refused before the checker took any of it in, so that it can go on.
    left_a_trace: bool = True

    @cached_property
    def operations(self) -> list[ChangeOperation]:
        """Each operation in its checked form; one with a problem is as it came."""
        changing = (step.row for step in self.steps if step.before is not None or step.ends)
        records = self._dependants.learner_records(changing)
        numbered = {step.number: step.checked(records.get(step.row, 0)) for step in self.steps}
        numbered |= {problem.number: problem.operation for problem in self.problems}
        return [numbered[number] for number in sorted(numbered)]

    def raise_problems(self) -> None:
        if self.problems:
            first, more = self.problems[0], len(self.problems) - 1
            rest = f" ({more} more cannot be applied either.)" if more else ""
            raise PlanError(f"{first}{rest}").advised(advice.about(first.operation, first.refusal))
        if self.objections:
            raise PlanError(f"The site does not accept this plan: {self.objections}").advised(
                advice.site_says(self.objections)
            )
