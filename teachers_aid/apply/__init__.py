"""The only code that writes the host's rows."""

from teachers_aid.apply.applier import Applied, PlanApplier

__all__ = ["Applied", "PlanApplier"]
