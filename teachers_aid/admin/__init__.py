from teachers_aid.admin.delegation import DelegationAdmin
from teachers_aid.admin.exporting import export
from teachers_aid.admin.proposals import ProposalAdmin

__all__ = ["DelegationAdmin", "ProposalAdmin", "export"]
