"""Does reviewing stay as cheap for a long plan as for a short one?

Run it with `python benchmarks/review.py`. It goes through the workspace's views, and exits
non-zero if a goal is missed.
"""

import statistics
import sys
import time
from functools import partial

import harness

harness.set_up()

from django.contrib.auth import get_user_model
from django.db import connection
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from teachers_aid import Attachment, Proposals, Scope, TeachersAid
from teachers_aid.models import Proposal
from teachers_aid.testing import ScriptedDriver
from tests.support import diligent

SIZES = (20, 2_000)
ROUNDS = 40
MAX_RATIO = 3


def handbook(sections: int) -> Attachment:
    """Each section's words are its own, so that no question is taken for a duplicate."""
    parts = ["# Handbook"]
    for number in range(sections):
        words = [f"{'bcdfghjklmnp'[n % 12]}a{number}o{n}" for n in range(48)]
        sentences = (" ".join(words[n : n + 12]).capitalize() + "." for n in range(0, 48, 12))
        parts += [f"## Part {number // 10}"] if number % 10 == 0 else []
        parts += [f"### Topic {number}", *sentences]
    return Attachment.from_bytes("\n\n".join(parts).encode(), "handbook.md")


def drafted(scope: Scope, size: int) -> Proposal:
    """A real draft, with its source and coverage, cut to so many operations."""
    aid = TeachersAid(scope, ScriptedDriver(diligent, reads=False))
    result = aid.draft([handbook(size // 11 + 1)], workers=1)
    assert len(result.plan.operations) >= size
    del result.plan.operations[size:]
    return Proposals(scope).create(result.plan, coverage=result.coverage)


def open_review(client: Client, proposal: Proposal) -> None:
    assert client.get(reverse("teachers_aid:review", args=[proposal.pk])).status_code == 200


def decide(client: Client, proposal: Proposal, action: str, key: str) -> None:
    answer = client.post(
        reverse(f"teachers_aid:{action}", args=[proposal.pk]),
        {"item": key, "version": proposal.version},
        headers={"Accept": "application/json"},
    )
    proposal.version = answer.json()["version"]


def decision_seconds(client: Client, proposals: list[Proposal]) -> dict[str, list[float]]:
    """Medians, with the two plans taking turns. The clock counts the database's work too."""
    keys = [each.operations.filter(data__entity="question")[0].key for each in proposals]
    times: dict[str, list[list[float]]] = {"drop": [[], []], "keep": [[], []]}
    for _ in range(ROUNDS):
        for action, samples in times.items():
            for proposal, key, own in zip(proposals, keys, samples, strict=True):
                start = time.perf_counter()
                decide(client, proposal, action, key)
                own.append(time.perf_counter() - start)
    return {action: list(map(statistics.median, samples)) for action, samples in times.items()}


def main() -> bool:
    client, user = Client(), get_user_model().objects.create_superuser("head")
    client.force_login(user)
    proposals = [drafted(Scope.person(user), size) for size in SIZES]
    queries = []
    for size, proposal in zip(SIZES, proposals, strict=True):
        with CaptureQueriesContext(connection) as captured:
            open_review(client, proposal)
        queries.append(len(captured))
        seconds = harness.cpu_seconds(partial(open_review, client, proposal))
        print(f"Review of {size:>5,} operations: {queries[-1]} queries, {seconds * 1000:.0f} ms")
    is_met = queries[0] == queries[1]
    for action, (short, long) in decision_seconds(client, proposals).items():
        print(
            f"One {action}: {short * 1000:.1f} ms, then {long * 1000:.1f} ms ({long / short:.2f}×)"
        )
        is_met &= long / short <= MAX_RATIO
    return is_met


if __name__ == "__main__":
    with harness.database(), override_settings(ALLOWED_HOSTS=["testserver"]):
        met = main()
    sys.exit(0 if met else "A goal was missed.")
