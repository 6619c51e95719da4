"""Our own tables. They name users and tenants by key, so those may live in any database."""

from teachers_aid.models.applied import AppliedPlan, CourseSource, DeletedRow, Mutex, StoredCitation
from teachers_aid.models.delegation import Delegation
from teachers_aid.models.drafting import SectionResult
from teachers_aid.models.installation import Installation
from teachers_aid.models.pictures import ProposedPicture, StoredPicture
from teachers_aid.models.proposal import Proposal, ProposalEvent, ProposalSource, ProposedOperation
from teachers_aid.models.rate import RateLimit
from teachers_aid.models.workspace import Conversation, Run, Upload

__all__ = [
    "AppliedPlan",
    "Conversation",
    "CourseSource",
    "Delegation",
    "DeletedRow",
    "Installation",
    "Mutex",
    "Proposal",
    "ProposalEvent",
    "ProposalSource",
    "ProposedOperation",
    "ProposedPicture",
    "RateLimit",
    "Run",
    "SectionResult",
    "StoredCitation",
    "StoredPicture",
    "Upload",
]
