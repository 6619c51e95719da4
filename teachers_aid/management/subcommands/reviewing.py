"""The subcommands that look at a stored proposal, decide on it and apply it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.template.defaultfilters import pluralize
from django.utils import dateformat, timezone

from teachers_aid.apply import PlanApplier
from teachers_aid.catalog import get_catalog
from teachers_aid.errors import PlanError
from teachers_aid.management.invocation import AddSubcommand, Invocation
from teachers_aid.management.plan_text import listed, one_line, plan_lines, signing_lines
from teachers_aid.models import Proposal
from teachers_aid.plan import ChangePlan
from teachers_aid.proposals import Proposals, history
from teachers_aid.proposals.approval import needs_second_approver
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.presenter.printout import Printout
from teachers_aid.proposals.review import Decided, Review

MAX_PLAN_MEGABYTES = 200


def add_subcommands(add: AddSubcommand) -> None:
    add("list", list_proposals).add_argument("--status", choices=Proposal.Status.values)

    parser = add("show", show)
    parser.add_argument("id", metavar="ID")
    parser.add_argument(
        "--exceptions", action="store_true", help="only what needs a person, and a sample"
    )

    for decide in (keep, drop):
        parser = add(decide.__name__, decide)
        parser.add_argument("id", metavar="ID")
        parser.add_argument("items", nargs="+", metavar="ITEM", help="its key, as `show` gives it")

    parser = add("approve", approve)
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--digest", help="approve only if it is still what `show` gave this for")

    parser = add("reject", reject)
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--reason", default="", help="kept in the proposal's history")

    parser = add("apply", apply)
    parser.add_argument("id", nargs="?", metavar="ID")
    parser.add_argument("--file", help="a plan's JSON, to apply without a review")
    parser.add_argument("--allow-live", action="store_true", help="change what learners can see")

    add("undo", undo).add_argument("id", metavar="ID")


def list_proposals(call: Invocation) -> None:
    """List the proposals, newest first."""
    found = Proposals(call.reviewer).all().defer("coverage")
    found = found.filter(status=call.options.status) if call.options.status else found
    lines = [
        f"{each.pk:>5}  {each.standing:<9}  {_when(each.created_at)}  "
        + one_line(f"{each.summary} (by {each.author_name})")
        for each in found
    ]
    call.answer(lambda: [_about(each) for each in found], lines or ["There are no proposals."])


def show(call: Invocation) -> None:
    """Print a proposal in full."""
    proposals = Proposals(call.reviewer)
    proposal = proposals.find(call.options.id)

    def lines() -> Iterator[str]:
        printout = Printout(plan := PresentedPlan(proposals, proposal))
        yield from plan_lines(printout, exceptions=call.options.exceptions)
        events = (e for e in plan.seen.events if e.action not in history.ROUTINE)
        yield from listed(
            "History:", (f"{_when(e.at)} {e}{': ' * bool(e.detail)}{e.detail}" for e in events)
        )
        yield from signing_lines(printout) if plan.kept else ()
        yield f"\nDigest: {plan.digest}"

    call.answer(lambda: proposal_json(proposal), lines())
    history.note_shown(proposal, call.reviewer)


def keep(call: Invocation) -> None:
    """Keep items that you have read. One that was dropped or left out comes back."""
    _decide(call, Review.keep)


def drop(call: Invocation) -> None:
    """Drop items, with whatever needs them."""
    _decide(call, Review.drop)


def _decide(call: Invocation, decide: Callable[[Review, str, int], Decided]) -> None:
    review = Review(call.reviewer, call.options.id)
    decisions: dict[str, str] = {}
    with review.locked() as proposal:
        version = history.version_shown(proposal, call.reviewer)
        for key in call.options.items:
            decisions |= decide(review, key, version).items
    lines = (one_line(f"{key}: {decision}") for key, decision in decisions.items())
    call.answer(lambda: {"items": decisions}, lines)


def approve(call: Invocation) -> None:
    """Approve a pending proposal. This writes no course content."""
    proposals, digest = Proposals(call.reviewer), call.options.digest
    plan = PresentedPlan(proposals, proposals.find(call.options.id), recheck=False)
    id = plan.proposal.pk
    if digest is None and plan.is_open and plan.seen.is_overtaken():
        changes = one_line(history.told(plan.seen.all_news()))
        raise CommandError(
            f"This has changed since you saw it ({changes}). See it: {call.command(f'show {id}')}"
        )
    proposal = proposals.approve(id, plan.digest if digest is None else digest)

    def lines() -> Iterator[str]:
        yield f"Approved proposal {id}. To write it: {call.command(f'apply {id}')}"
        yield from signing_lines(Printout(plan))

    call.answer(lambda: proposal_json(proposal) | {"assurance": vars(plan.assurance)}, lines())


def reject(call: Invocation) -> None:
    """Reject a proposal that has not been applied."""
    proposal = Proposals(call.reviewer).reject(call.options.id, call.options.reason)
    verb = "Withdrew" if proposal.is_withdrawn else "Rejected"
    call.answer(lambda: proposal_json(proposal), [f"{verb} proposal {proposal.pk}."])


def apply(call: Invocation) -> None:
    """Write an approved proposal, or a plan from a file, all or nothing."""
    options = call.options
    if (options.id is None) == (options.file is None):
        raise CommandError("Give either a proposal's id or --file, and not both.")
    if options.file is not None:
        plan = _read_plan(Path(options.file))
        if needs_second_approver(is_live=options.allow_live):
            raise CommandError(
                "With SECOND_APPROVER, this needs another person's approval, and --file has none."
            )
        refs = PlanApplier(call.reviewer).apply(plan, allow_live=options.allow_live)
        call.answer(lambda: {"status": "applied", "refs": refs}, _applied("the plan", plan, refs))
        return
    proposals = Proposals(call.reviewer)
    refs = proposals.apply(options.id, allow_live=options.allow_live)
    proposal = proposals.find(options.id)
    lines = _applied(f"proposal {proposal.pk}", proposal.plan, refs)
    call.answer(lambda: {**proposal_json(proposal), "refs": refs}, lines)


def undo(call: Invocation) -> None:
    """Propose the inverse of an applied proposal."""
    proposal = Proposals(call.reviewer).undo(call.options.id)
    call.answer(lambda: proposal_json(proposal), new_proposal_lines(call, proposal))


def proposal_json(proposal: Proposal) -> dict[str, Any]:
    # Nested, since the plan has an id of its own, which is what makes it apply only once.
    return {
        **_about(proposal),
        "digest": proposal.digest,
        "plan": proposal.plan.to_dict(),
        "coverage": proposal.coverage,
    }


def new_proposal_lines(call: Invocation, proposal: Proposal, said: str = "") -> Iterator[str]:
    plan = PresentedPlan(Proposals(call.reviewer), proposal, recheck=False)
    yield from plan_lines(Printout(plan), abridged=True, said=said)
    if said:
        yield f"\n{said}"
    id, live = proposal.pk, " --allow-live" if plan.counts["live"] else ""
    yield f"\nStored as proposal {id}. Nothing changes until it is approved and applied:"
    keeping = [f"keep {id} ITEM..."] if plan.counts["left_out"] else []
    for words in (f"show {id}", *keeping, f"approve {id}", f"apply {id}{live}"):
        yield f"  {call.command(words)}"


def _about(proposal: Proposal) -> dict[str, Any]:
    return {
        "id": proposal.pk,
        "status": proposal.status,
        "standing": proposal.standing,
        "summary": proposal.summary,
        "author": proposal.author_name,
        "created_at": proposal.created_at.isoformat(),
        "approved_by": proposal.approved_by,
    }


def _read_plan(path: Path) -> ChangePlan:
    limit = MAX_PLAN_MEGABYTES * 2**20
    try:
        with path.open("rb") as stream:
            content = stream.read(limit + 1)
        if len(content) > limit:
            raise CommandError(f"{path} is larger than the limit of {MAX_PLAN_MEGABYTES} MB.")
        data = json.loads(content)
        plan = ChangePlan.from_dict(data.get("plan", data) if isinstance(data, dict) else data)
    except OSError as error:
        raise CommandError(f"{path} cannot be opened: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise CommandError(f"{path} is not in an encoding of JSON: save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{path} is not valid JSON: {error}.") from error
    except PlanError as error:
        raise CommandError(f"{path}: {error}") from error
    if not plan.operations:
        raise CommandError(f"{path} has no operations, so there is nothing to apply.")
    return plan


def _applied(what: str, plan: ChangePlan, refs: Mapping[str, Any]) -> Iterator[str]:
    count, catalog = len(plan.operations), get_catalog()
    yield f"Applied {what}: {count} operation{pluralize(count)}."
    for operation in plan.operations:
        if operation.ref and operation.ref in refs and not catalog.references(operation):
            entity = catalog.get(operation.entity)
            state = ", not published" if entity.draft else ""
            label = entity.label(operation.attributes)
            yield f"  New {entity.word} “{label}”: id {refs[operation.ref]}{state}"


def _when(moment: datetime) -> str:
    local = timezone.localtime(moment) if timezone.is_aware(moment) else moment
    return f"{local:%Y-%m-%d %H:%M} {dateformat.format(local, 'T')}"
