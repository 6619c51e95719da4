"""Turn handbooks, slides and spreadsheets into reviewed draft courses."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from teachers_aid.agent import TeachersAid
    from teachers_aid.apply import PlanApplier
    from teachers_aid.chat import (
        Attachment,
        ChatDriver,
        ChatResponse,
        Message,
        ToolCall,
        ToolDefinition,
    )
    from teachers_aid.delegation import Subagent
    from teachers_aid.errors import TeachersAidError
    from teachers_aid.exchange import Exports
    from teachers_aid.plan import ChangeOperation, ChangePlan
    from teachers_aid.proposals import Proposals
    from teachers_aid.reading import AttachmentPipeline
    from teachers_aid.scope import Scope

__all__ = [
    "Attachment",
    "AttachmentPipeline",
    "ChangeOperation",
    "ChangePlan",
    "ChatDriver",
    "ChatResponse",
    "Exports",
    "Message",
    "PlanApplier",
    "Proposals",
    "Scope",
    "Subagent",
    "TeachersAid",
    "TeachersAidError",
    "ToolCall",
    "ToolDefinition",
]

# Django imports this package before its models can load, so each name is imported on first use.
_HOMES = {
    "AttachmentPipeline": "reading",
    "ChangeOperation": "plan",
    "ChangePlan": "plan",
    "Exports": "exchange",
    "PlanApplier": "apply",
    "Proposals": "proposals",
    "Scope": "scope",
    "Subagent": "delegation",
    "TeachersAid": "agent",
    "TeachersAidError": "errors",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'chat')}"), name)
