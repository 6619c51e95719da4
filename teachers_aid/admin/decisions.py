"""What each of the admin's actions does to one proposal. Each returns the message to show."""

from __future__ import annotations

from collections.abc import Callable

from django.http import QueryDict
from django.utils.translation import gettext as _

from teachers_aid.errors import Conflict, LiveContentError
from teachers_aid.models import Proposal
from teachers_aid.proposals import Proposals

Decision = Callable[[Proposals, Proposal, QueryDict], str]


def approve(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    proposals.approve(proposal.pk, _shown_digest(proposal, form))
    return _("Approved proposal %(id)s.") % {"id": proposal.pk}


def reject(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    proposals.reject(proposal.pk, form.get("reason", ""))
    return _("Rejected proposal %(id)s.") % {"id": proposal.pk}


def apply(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    allow_live = str(proposal.pk) in form.getlist("allow_live")
    if allow_live and _shown_digest(proposal, form) != proposal.digest:
        raise Conflict(_("The proposal has changed since you saw it. Review it again."))
    try:
        proposals.apply(proposal.pk, allow_live=allow_live)
    except LiveContentError as error:
        advice = _("It changes what learners can see. Tick the box that confirms this to apply it.")
        raise LiveContentError(advice) from error
    return _("Applied proposal %(id)s.") % {"id": proposal.pk}


def undo(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    inverse = proposals.undo(proposal.pk)
    message = _("Proposal %(new)s undoes proposal %(id)s, once it is approved and applied.")
    return message % {"new": inverse.pk, "id": proposal.pk}


def _shown_digest(proposal: Proposal, form: QueryDict) -> str:
    return form.get(f"digest-{proposal.pk}", "")


BY_NAME: dict[str, Decision] = {each.__name__: each for each in (approve, reject, apply, undo)}
