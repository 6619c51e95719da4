"""Work as a subagent of a site's own assistant, under scope, taint and approvals."""

from teachers_aid.delegation.subagent import Subagent, Turn

__all__ = ["Subagent", "Turn"]
