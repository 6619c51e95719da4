"""Stored plans, and the way from proposal through approval to apply."""

from teachers_aid.proposals.approval import require_permissions
from teachers_aid.proposals.service import Proposals

__all__ = ["Proposals", "require_permissions"]
