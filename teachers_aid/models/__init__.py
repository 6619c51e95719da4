"""Our own tables. They name users and tenants by key, so those may live in any database."""

from teachers_aid.models import delegation, workspace  # noqa: F401
from teachers_aid.models.applied import AppliedPlan, CourseSource, Mutex, StoredCitation
from teachers_aid.models.drafting import SectionResult
from teachers_aid.models.proposal import Proposal, ProposalEvent, ProposalSource, ProposedOperation

__all__ = [
    "AppliedPlan",
    "CourseSource",
    "Mutex",
    "Proposal",
    "ProposalEvent",
    "ProposalSource",
    "ProposedOperation",
    "SectionResult",
    "StoredCitation",
]
