"""A person's decisions on the items of a proposal."""

from teachers_aid.proposals.review.session import (
    OPEN_TO_REVIEW,
    Decided,
    Overtaken,
    Review,
    find_lead,
    require_current,
)

__all__ = ["OPEN_TO_REVIEW", "Decided", "Overtaken", "Review", "find_lead", "require_current"]
