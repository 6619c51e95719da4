"""Work as a subagent of a site's own assistant, under scope, taint and approvals."""

from teachers_aid.delegation.parent import BoundTool
from teachers_aid.delegation.subagent import Subagent, Turn

__all__ = ["BoundTool", "Subagent", "Turn"]
