"""What each of the admin's actions does to one proposal. Each returns the message to show."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from teachers_aid.errors import Conflict, LiveContentError, Refusal
from teachers_aid.models import Proposal
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.review import Decided, Review

Decision = Callable[[Proposals, Proposal, QueryDict], str]


def approve(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    proposals.approve(proposal.pk, _shown_digest(proposal, form))
    return _("Approved proposal %(id)s.") % {"id": proposal.pk}


def reject(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    with proposals.repeatable(proposal.pk, "rejected", "withdrawn"):
        proposals.reject(proposal.pk, form.get("reason", ""))
    is_own = proposals.is_author(proposal)
    message = _("Withdrew proposal %(id)s.") if is_own else _("Rejected proposal %(id)s.")
    return message % {"id": proposal.pk}


def apply(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    allow_live = str(proposal.pk) in form.getlist("allow_live")
    shown = _shown_digest(proposal, form)
    if allow_live and shown not in _digests(proposals, proposal):
        raise Conflict(_("The proposal has changed since you saw it. Review it again."))
    try:
        with proposals.repeatable(proposal.pk, "applied"):
            proposals.apply(proposal.pk, allow_live=allow_live)
    except LiveContentError as error:
        advice = _("It changes what learners can see. Tick the box that confirms this to apply it.")
        raise LiveContentError(advice) from error
    return _("Applied proposal %(id)s.") % {"id": proposal.pk}


def undo(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    inverse = proposals.undo_once(proposal.pk)
    message = _("Proposal %(new)s undoes proposal %(id)s, once it is approved and applied.")
    return message % {"new": inverse.pk, "id": proposal.pk}


def keep(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    count = _decide_items(proposals, proposal, form, Review.keep)
    return ngettext("Kept %(count)d item.", "Kept %(count)d items.", count) % {"count": count}


def drop(proposals: Proposals, proposal: Proposal, form: QueryDict) -> str:
    count = _decide_items(proposals, proposal, form, Review.drop)
    return ngettext("Dropped %(count)d item.", "Dropped %(count)d items.", count) % {"count": count}


def _decide_items(
    proposals: Proposals,
    proposal: Proposal,
    form: QueryDict,
    decide: Callable[[Review, str, int], Decided],
) -> int:
    """All of the ticked items, or none."""
    keys, version = form.getlist("item"), form.get("version", "")
    if not keys:
        raise Refusal(_("Tick the items first."))
    review = Review(proposals.scope, proposal.pk, check_permissions=True)
    with review.locked():
        for key in keys:
            decide(review, key, int(version[:10]) if version.isdecimal() else 0)
    return len(keys)


def _digests(proposals: Proposals, proposal: Proposal) -> Iterator[str]:
    """As it is stored, then as a page shows it today."""
    yield proposal.digest
    yield PresentedPlan(proposals, proposal).digest


def _shown_digest(proposal: Proposal, form: QueryDict) -> str:
    return form.get(f"digest-{proposal.pk}", "")


BY_NAME: dict[str, Decision] = {
    each.__name__: each for each in (approve, reject, apply, undo, keep, drop)
}
