from teachers_aid.admin.delegation import DelegationAdmin
from teachers_aid.admin.proposals import ProposalAdmin

__all__ = ["DelegationAdmin", "ProposalAdmin"]
